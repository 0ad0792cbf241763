package dev.muster.styles;

import atlantafx.base.theme.Styles;
import javafx.css.PseudoClass;
import javafx.scene.Node;

/** The names of the style classes in the stylesheets, and the spacing that layouts use. */
public final class Css {
    /** The layout grid's step, in pixels. Gaps are given as multiples or fractions of it. */
    public static final double SPACING = 8;

    public static final String PRIMARY = Styles.ACCENT;
    public static final String DESTRUCTIVE = "destructive";
    public static final String FLAT = Styles.FLAT;
    public static final String ICON_BUTTON = "icon-button";

    public static final String DISPLAY = "text-display";
    public static final String FIGURE = "text-figure";
    public static final String HEADING = "text-heading";
    public static final String STRONG = "text-strong";
    public static final String LEAD = "text-lead";
    public static final String MUTED = "text-muted";
    public static final String CAPTION = "text-note";

    public static final String BANNER = "banner";
    public static final String BRAND = "brand";
    public static final String TAG = "tag";
    public static final String NAVIGATION = "navigation";
    public static final String SEGMENTED = "segmented";
    public static final String RANGE = "range";
    public static final String PANEL = "panel";
    public static final String LAUNCHER = "launcher";
    public static final String CALLOUT = "callout";
    public static final String STATUS = "status";
    public static final String EMPTY = "empty-state";
    public static final String BACKDROP = "backdrop";
    public static final String FORM = "form";
    public static final String FLOATING = "floating";
    public static final String NUMERIC = "numeric";

    public static final String TRACK = "meter-track";
    public static final String FILL = "meter-fill";
    public static final String SHIFT = "shift";
    public static final String DAY = "day";
    public static final String SLOTS = "slots";
    public static final String LINE = "trend-line";
    public static final String AREA = "trend-area";
    public static final String MARK = "trend-mark";
    public static final String HISTORY = "history";
    public static final String QUIET = "quiet";
    public static final String PLOT = "plot";
    public static final String LEGEND = "legend";
    public static final String GRID = "plot-grid";
    public static final String TICK = "tick";
    public static final String VALUE_TICK = "value-tick";
    public static final String TIME_TICK = "time-tick";
    public static final String ZONE = "zone-name";
    public static final String CROSSHAIR = "crosshair";
    public static final String SELECTION = "plot-selection";
    public static final String READOUT = "readout";
    public static final String REPLAY = "replay";
    public static final String SCRUBBER = "scrubber";
    public static final String REPLAY_BARS = "replay-bars";
    public static final String REPLAY_HANDLE = "replay-handle";
    public static final String TOUR_CARD = "tour-card";
    public static final String TOUR_RING = "tour-ring";
    public static final String SENTENCE = "sentence";
    public static final String PHONE = "phone";
    public static final String PHONE_SCREEN = "phone-screen";
    public static final String PHONE_BAR = "phone-bar";
    public static final String PHONE_NOTCH = "phone-notch";
    public static final String PHONE_APP = "phone-app";
    public static final String PHONE_CHAT = "phone-chat";
    public static final String AVATAR = "avatar";
    public static final String PRESENCE_DOT = "presence-dot";
    public static final String BUBBLE = "bubble";
    public static final String OWN_BUBBLE = "own-bubble";
    public static final String PHONE_RANGE = "phone-range";
    public static final String DRILL_CARD = "drill-card";
    public static final String PHONE_MARKER = "phone-marker";

    public static final PseudoClass PRODUCTION = PseudoClass.getPseudoClass("production");
    public static final PseudoClass OFF = PseudoClass.getPseudoClass("off");
    public static final PseudoClass CURRENT = PseudoClass.getPseudoClass("current");

    /** How many lines a chart can tell apart. */
    public static final int SERIES = 6;

    private Css() {}

    /** Returns the class that sets the colour and dash of a chart's nth series. */
    public static String series(int number) {
        return "series-" + number % SERIES;
    }

    public static <T extends Node> T styled(T node, String... classes) {
        node.getStyleClass().addAll(classes);
        return node;
    }
}

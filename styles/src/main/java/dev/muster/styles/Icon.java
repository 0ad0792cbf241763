package dev.muster.styles;

import javafx.scene.Node;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Every icon that the console uses, named by what it stands for. */
public enum Icon {
    MUSTER(Feather.RADIO),
    OVERVIEW(Feather.ACTIVITY),
    SHARDS(Feather.DATABASE),
    MAP(Feather.MAP),
    LEASES(Feather.CLOCK),
    FANOUT(Feather.SHARE_2),
    USERS(Feather.USER),
    NODES(Feather.SERVER),
    SWEEPS(Feather.TOOL),
    RIDERS(Feather.TRUCK),
    KEY(Feather.KEY),
    CHAT(Feather.MESSAGE_CIRCLE),
    TIMELINE(Feather.CALENDAR),
    INCIDENTS(Feather.BELL),
    TOP(Feather.BAR_CHART_2),
    DRILLS(Feather.ZAP),
    PALETTE(Feather.COMMAND),
    PHONE(Feather.SMARTPHONE),
    SIGNAL(Feather.WIFI),
    BATTERY(Feather.BATTERY),
    GHOSTS(Feather.USER_X),
    DISCONNECT(Feather.WIFI_OFF),
    IMPORT(Feather.UPLOAD),
    GOOD(Feather.CHECK_CIRCLE),
    NEUTRAL(Feather.MINUS_CIRCLE),
    BUSY(Feather.LOADER),
    IDLE(Feather.MOON),
    WARNING(Feather.ALERT_TRIANGLE),
    ERROR(Feather.X_OCTAGON),
    LOCKED(Feather.LOCK),
    UNLOCKED(Feather.UNLOCK),
    HELP(Feather.HELP_CIRCLE),
    THEME(Feather.SUN),
    LEAVE(Feather.LOG_OUT),
    SEARCH(Feather.SEARCH),
    ZOOM_OUT(Feather.ZOOM_OUT),
    COPY(Feather.COPY),
    EXPORT(Feather.DOWNLOAD),
    START(Feather.PLAY),
    PAUSE(Feather.PAUSE),
    ABORT(Feather.SQUARE),
    DRAIN(Feather.CORNER_UP_RIGHT),
    PREVIOUS(Feather.CHEVRON_LEFT),
    NEXT(Feather.CHEVRON_RIGHT),
    PLUS(Feather.PLUS),
    MINUS(Feather.MINUS),
    EDIT(Feather.EDIT_2),
    DELETE(Feather.TRASH_2),
    WORLD(Feather.GLOBE),
    LOCAL(Feather.MONITOR),
    CLUSTER(Feather.LAYERS),
    ATTACH(Feather.LINK),
    PIN(Feather.MAP_PIN),
    FIT_COLOURS(Feather.SLIDERS),
    FORECAST(Feather.TRENDING_UP),
    CROWD(Feather.USERS),
    STREETS(Feather.NAVIGATION),
    ZONES(Feather.HEXAGON),
    SAVE(Feather.SAVE),
    CLOSE(Feather.X);

    private final Feather glyph;

    Icon(Feather glyph) {
        this.glyph = glyph;
    }

    public Node node() {
        return new FontIcon(glyph);
    }
}

package dev.muster.console.help;

import dev.muster.console.action.Action;
import dev.muster.console.screen.ScreenName;
import dev.muster.core.text.Resources;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javafx.scene.input.KeyCombination;

/** A key or a term, and what it means. */
record HelpEntry(String name, String meaning) {
    private static final Pattern GLOSSARY_ROW = Pattern.compile("(?m)^\\| \\*\\*(.+?)\\*\\* \\| (.+) \\|$");

    /** The keys that one control handles by itself, and which are therefore not actions. */
    private static final List<HelpEntry> KEYS_OF_CONTROLS = List.of(
            new HelpEntry("Arrows", "On a map, pan. On a chart or the map's history, step through time."),
            new HelpEntry("+ and −", "On a map, zoom."),
            new HelpEntry("Home", "On a map, show the whole world. On a chart or the map's history, go to the start."),
            new HelpEntry("Enter", "On a map, select the middle. In a table, open the row."),
            new HelpEntry("Shift+Arrows", "On a chart, mark a range. Enter narrows to it, and Backspace goes back."),
            new HelpEntry(display("Shortcut+C"), "In a table, copy the rows."),
            new HelpEntry("Esc", "Close a dialog, or leave the tour."));

    /** With no deployment open there are no actions, and the screens' keys stand for them. */
    static List<HelpEntry> keys(List<Action> actions) {
        Stream<HelpEntry> shortcuts = actions.isEmpty()
                ? Stream.of(ScreenName.values())
                        .map(screen -> new HelpEntry(display("Shortcut+" + screen.key()), screen.title()))
                : actions.stream()
                        .flatMap(action -> Stream.ofNullable(action.shortcut())
                                .map(keys -> new HelpEntry(display(keys), action.title())));
        return Stream.concat(shortcuts, KEYS_OF_CONTROLS.stream()).toList();
    }

    /** The manual's glossary, which the build copies in, as plain text. */
    static List<HelpEntry> glossary() {
        return GLOSSARY_ROW
                .matcher(Resources.text(HelpEntry.class, "glossary.md"))
                .results()
                .map(row -> new HelpEntry(
                        row.group(1),
                        row.group(2)
                                .replaceAll(" See \\[[^]]+]\\([^)]+\\)\\.", "")
                                .replaceAll("\\[([^]]+)]\\([^)]+\\)", "$1")
                                .replaceAll("[`*]", "")))
                .toList();
    }

    boolean matches(String typed) {
        return (name + " " + meaning)
                .toLowerCase(Locale.ROOT)
                .contains(typed.strip().toLowerCase(Locale.ROOT));
    }

    private static String display(String keys) {
        return KeyCombination.valueOf(keys).getDisplayText();
    }
}

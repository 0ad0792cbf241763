package dev.muster.console.help;

import dev.muster.console.action.Action;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Futures;
import dev.muster.styles.Css;
import java.util.List;
import javafx.geometry.Insets;
import javafx.scene.control.Label;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** Lists the keys and the glossary, and offers the tour. */
public final class HelpDialog {
    private static final double LIST_PIXELS = 368;
    private static final double NAME_PIXELS = 120;

    private HelpDialog() {}

    /** {@code actions} are those of the open deployment, if there is one. */
    public static void show(Dialogs dialogs, List<Action> actions, Runnable startTour) {
        TextField filter = Widgets.field("help-filter", "Find a key or a term");
        // Enter here must not start the tour.
        filter.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ENTER) {
                event.consume();
            }
        });
        List<HelpEntry> keys = HelpEntry.keys(actions);
        TabPane tabs = new TabPane(
                tab("Keys", "help-keys", keys, filter), tab("Glossary", "help-glossary", HelpEntry.glossary(), filter));
        tabs.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        tabs.setPrefHeight(LIST_PIXELS);
        filter.textProperty().addListener((text, before, typed) -> {
            if (keys.stream().noneMatch(key -> key.matches(typed))) {
                tabs.getSelectionModel().selectLast();
            }
        });
        dialogs.showResult(
                "Help",
                "New to presence? The tour goes from two phones to a crash and its repair, on simulated users.",
                "Take the tour",
                () -> {
                    startTour.run();
                    return Futures.done();
                },
                Dialogs.labelled("Find a key or a term", filter),
                tabs);
    }

    private static Tab tab(String title, String id, List<HelpEntry> entries, TextField filter) {
        VBox list = Widgets.withId(id, new VBox(Css.SPACING / 2));
        list.setPadding(new Insets(Css.SPACING, 2 * Css.SPACING, 0, 0));
        Widgets.runNowAndOnChange(
                () -> {
                    list.getChildren()
                            .setAll(entries.stream()
                                    .filter(entry -> entry.matches(filter.getText()))
                                    .map(HelpDialog::row)
                                    .toList());
                    if (list.getChildren().isEmpty()) {
                        list.getChildren().add(Widgets.text("Nothing here has that text.", Css.MUTED));
                    }
                },
                filter.textProperty());
        return new Tab(title, Widgets.scrolling(list));
    }

    private static HBox row(HelpEntry entry) {
        Label name = Widgets.paragraph(entry.name(), Css.STRONG);
        name.setMinWidth(NAME_PIXELS);
        name.setMaxWidth(NAME_PIXELS);
        return new HBox(Css.SPACING, name, Widgets.paragraph(entry.meaning()));
    }
}

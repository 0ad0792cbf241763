package dev.muster.console.shell;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.action.Action;
import dev.muster.console.text.Formats;
import dev.muster.console.text.Moments;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Futures;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;

/** The banner's button that names the time zone, and the dialog in which the user chooses another. */
final class ZoneButton {
    private static final int MAX_OFFERED = 50;
    private static final double LIST_PIXELS = 216;

    private final Dialogs dialogs;
    private final Consumer<ZoneId> onChosen;
    private final Button button;

    ZoneButton(ActionButtons buttons, Dialogs dialogs, Consumer<ZoneId> onChosen) {
        this.dialogs = dialogs;
        this.onChosen = onChosen;
        button = Widgets.withId(
                "zone", buttons.create(Action.show("Choose the time zone", Icon.WORLD, this::ask), Css.FLAT));
        button.setMnemonicParsing(false);
        button.setTooltip(new Tooltip("Choose the time zone"));
        showZone();
    }

    Button button() {
        return button;
    }

    private void showZone() {
        button.setText(Formats.zoneName(Instant.now()));
    }

    private void ask() {
        TextField typed = Widgets.field("zone-text", "A city, such as Paris, or an offset, such as +05:30");
        ListView<String> offered = Widgets.withId("zones", new ListView<>());
        offered.setPrefHeight(LIST_PIXELS);
        Widgets.runNowAndOnChange(
                () -> {
                    offered.getItems().setAll(matching(typed.getText()));
                    offered.getSelectionModel().selectFirst();
                },
                typed.textProperty());
        typed.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.DOWN || event.getCode() == KeyCode.UP) {
                int next = offered.getSelectionModel().getSelectedIndex() + (event.getCode() == KeyCode.DOWN ? 1 : -1);
                offered.getSelectionModel().select(Math.max(0, next));
                offered.scrollTo(Math.max(0, next - 2));
                event.consume();
            }
        });
        offered.setFocusTraversable(false);
        dialogs.showForm(
                "Time zone",
                "Times are shown and typed in " + Formats.zone().getId() + ". The console remembers your choice.",
                "Use this zone",
                () -> {
                    onChosen.accept(Moments.zone(
                            requireNonNullElse(offered.getSelectionModel().getSelectedItem(), typed.getText())));
                    showZone();
                    return Futures.done();
                },
                typed,
                offered);
    }

    /** The zone in use, UTC and this machine's come first. An offset is taken as typed: Etc/GMT+5 means -05:00. */
    private static List<String> matching(String typed) {
        String wanted = typed.strip().replace(' ', '_').toLowerCase(Locale.ROOT);
        return Stream.concat(
                        Stream.of(
                                Formats.zone().getId(),
                                "UTC",
                                ZoneId.systemDefault().getId()),
                        ZoneId.getAvailableZoneIds().stream()
                                .filter(id -> id.contains("/") && !id.matches("(Etc|SystemV)/.*"))
                                .sorted())
                .distinct()
                .filter(id -> id.toLowerCase(Locale.ROOT).contains(wanted))
                .limit(MAX_OFFERED)
                .toList();
    }
}

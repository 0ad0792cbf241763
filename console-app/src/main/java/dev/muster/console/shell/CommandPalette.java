package dev.muster.console.shell;

import static java.util.Comparator.comparing;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.screen.Navigator;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Futures;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import org.jspecify.annotations.Nullable;

/** The Ctrl+K dialog. It finds an action by part of its name, opens a link, or looks up what was typed as a user's id. */
record CommandPalette(Dialogs dialogs, ActionRegistry actions, Navigator navigator, Links links) {
    private static final double LIST_PIXELS = 300;

    void open() {
        TextField typed = Widgets.field("palette-text", "");
        ListView<Action> found = Widgets.withId("palette", new ListView<>());
        found.setPrefHeight(LIST_PIXELS);
        found.setFocusTraversable(false);
        found.setCellFactory(list -> new ActionCell());
        Widgets.runNowAndOnChange(
                () -> {
                    found.getItems().setAll(matching(typed.getText()));
                    found.getSelectionModel().selectFirst();
                },
                typed.textProperty());
        typed.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.DOWN || event.getCode() == KeyCode.UP) {
                if (event.getCode() == KeyCode.DOWN) {
                    found.getSelectionModel().selectNext();
                } else {
                    found.getSelectionModel().selectPrevious();
                }
                found.scrollTo(Math.max(0, found.getSelectionModel().getSelectedIndex() - 4));
                event.consume();
            }
        });
        Supplier<CompletableFuture<Void>> run = () -> {
            dialogs.dismiss();
            Optional.ofNullable(found.getSelectionModel().getSelectedItem()).ifPresent(actions::run);
            return Futures.done();
        };
        found.setOnMouseClicked(event -> run.get().join());
        dialogs.showForm(
                "Find an action", "Type part of its name, or paste a user's id or a link.", "Run", run, typed, found);
    }

    private List<Action> matching(String text) {
        Optional<Action> link = links.openAction(text);
        if (link.isPresent()) {
            return List.of(link.get());
        }
        List<String> words = List.of(text.strip().toLowerCase(Locale.ROOT).split("\\s+", -1));
        Stream<Action> named = actions.available().stream()
                .filter(action -> words.stream().allMatch(action.title().toLowerCase(Locale.ROOT)::contains))
                .sorted(comparing(action -> !action.title().equalsIgnoreCase(text.strip())));
        Action lookUp = Action.show("Look up the user " + text, Icon.USERS, () -> navigator.go(ScreenName.USERS, text));
        return Stream.concat(named, text.isBlank() ? Stream.empty() : Stream.of(lookUp))
                .toList();
    }

    private final class ActionCell extends ListCell<Action> {
        @Override
        protected void updateItem(@Nullable Action action, boolean empty) {
            super.updateItem(action, empty);
            setPrefWidth(0);
            setGraphic(
                    action == null
                            ? null
                            : Widgets.hbox(
                                    action.icon().node(),
                                    Widgets.unshrinkable(Widgets.text(action.title())),
                                    Widgets.spacer(),
                                    Widgets.text(note(action), Css.CAPTION)));
        }

        private String note(Action action) {
            return actions.whyOff(action)
                    .orElseGet(() -> action.shortcut() == null
                            ? action.target().get()
                            : KeyCombination.valueOf(action.shortcut()).getDisplayText());
        }
    }
}

package dev.muster.console.shell;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.screen.MatchFeed;
import dev.muster.console.screen.Navigator;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserMatches;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import org.jspecify.annotations.Nullable;

/** The Ctrl+K dialog. It finds an action by part of its name, opens a link, or finds a user by their id or name. */
record CommandPalette(
        Dialogs dialogs, ActionRegistry actions, Navigator navigator, Links links, SharedFeeds sharedFeeds) {
    private static final double LIST_PIXELS = 300;
    private static final int USERS_LISTED = 8;

    void open() {
        TextField typed = Widgets.field("palette-text", "");
        ListView<Action> found = Widgets.withId("palette", new ListView<>());
        found.setPrefHeight(LIST_PIXELS);
        found.setFocusTraversable(false);
        found.setCellFactory(list -> new ActionCell());
        Label note = Widgets.withId("palette-note", Widgets.text("", Css.CAPTION));
        MatchFeed users = new MatchFeed(sharedFeeds, USERS_LISTED);
        found.sceneProperty()
                .addListener((scene, before, latest) -> users.feed().setRunning(latest != null));
        // Users are listed last, so their arrival does not change what Enter runs.
        Runnable list = () -> {
            int selected = found.getSelectionModel().getSelectedIndex();
            found.getItems().setAll(matching(typed.getText(), users.matches()));
            found.getSelectionModel()
                    .select(Math.max(0, Math.min(selected, found.getItems().size() - 1)));
            note.setText(users.note());
        };
        users.feed().state().addListener((state, before, latest) -> list.run());
        Widgets.runNowAndOnChange(
                () -> {
                    users.searchFor(links.openAction(typed.getText()).isPresent() ? "" : typed.getText());
                    list.run();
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
                "Find an action",
                "Type part of its name, or the start of a user's id or name, or paste a link.",
                "Run",
                run,
                typed,
                found,
                note);
    }

    private List<Action> matching(String text, List<UserMatches.Match> users) {
        Optional<Action> link = links.openAction(text);
        if (link.isPresent()) {
            return List.of(link.get());
        }
        List<String> words = List.of(text.strip().toLowerCase(Locale.ROOT).split("\\s+", -1));
        Stream<Action> named = actions.available().stream()
                .filter(action -> words.stream().allMatch(action.title().toLowerCase(Locale.ROOT)::contains))
                .sorted(comparing(action -> !action.title().equalsIgnoreCase(text.strip())));
        Action lookUp = Action.show("Look up the user " + text, Icon.USERS, () -> navigator.go(ScreenName.USERS, text));
        Stream<Action> exact = users.stream()
                .filter(match -> match.user().value().equals(text))
                .map(this::lookUp);
        Stream<Action> others = users.stream()
                .filter(match -> !match.user().value().equals(text))
                .map(this::lookUp);
        return text.isBlank()
                ? named.toList()
                : Stream.of(named, Stream.of(exact.findFirst().orElse(lookUp)), others)
                        .flatMap(some -> some)
                        .toList();
    }

    private Action lookUp(UserMatches.Match match) {
        String id = match.user().value();
        return Action.show(id, Icon.USERS, () -> navigator.go(ScreenName.USERS, id))
                .on(requireNonNullElse(match.name(), "").replaceAll("\\R", " "));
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

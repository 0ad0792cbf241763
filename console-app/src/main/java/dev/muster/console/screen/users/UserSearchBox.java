package dev.muster.console.screen.users;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.screen.MatchFeed;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.UserMatches;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;

/** The search box, and the table of the users who match what it holds. */
final class UserSearchBox {
    private static final double PIXELS = 320;
    private static final int LISTED = 50;
    private static final String TABLE = "user-matches";

    private final TextField text = Widgets.field("user-id", "The start of an id or a name");
    private final Label note = Widgets.withId("matches-note", Widgets.text("", Css.CAPTION));
    private final MatchFeed matches;
    private final DataTable<UserMatches.Match> table;
    private final HBox bar;
    private String lookedUp = "";

    UserSearchBox(ScreenContext context, Consumer<String> lookUp, Runnable onTyping) {
        matches = new MatchFeed(context.sharedFeeds(), LISTED);
        table = new DataTable<>(
                TABLE,
                "Matches",
                context.buttons(),
                UserMatches.Match::user,
                List.of(
                        context.userColumn(200, UserMatches.Match::user),
                        Column.text("Name", 400, match -> nameOf(match.name()))));
        table.addTools(note);
        table.setWhyNoMatch("None of these matches has that text. The box above searches everybody.");
        table.setOnOpen(match -> lookUp.accept(match.user().value()));
        Action exact = Action.show("Look up", Icon.SEARCH, () -> lookUp.accept(text.getText()));
        text.setPrefWidth(PIXELS);
        text.setOnAction(event -> context.actions().run(exact));
        text.textProperty().addListener((typed, before, latest) -> onTyping.run());
        text.addEventFilter(KeyEvent.KEY_PRESSED, this::onKey);
        bar = Widgets.hbox(text, context.buttons().create(exact, Css.PRIMARY));
    }

    /** A name is the user's own text, and may hold line breaks. */
    static String nameOf(@Nullable String name) {
        return name == null ? Formats.UNKNOWN : name.replaceAll("\\R", " ");
    }

    HBox bar() {
        return bar;
    }

    Region table() {
        return table;
    }

    Feed<UserMatches> feed() {
        return matches.feed();
    }

    /** Returns the text, if it is not the id that was last looked up. */
    Optional<String> typing() {
        return Optional.of(text.getText()).filter(typed -> !typed.isBlank() && !typed.equals(lookedUp));
    }

    /** Whether the text finds somebody, and is nobody's whole id. */
    boolean findsOnlyOthers() {
        return !matches.matches().isEmpty()
                && matches.matches().stream()
                        .noneMatch(match -> match.user().value().equals(lookedUp));
    }

    /** Whether the text is the whole name of a user whom it finds. */
    boolean isSomebodysName() {
        return matches.matches().stream()
                .anyMatch(match -> text.getText().strip().equalsIgnoreCase(match.name()));
    }

    void setLookedUp(String id) {
        lookedUp = id;
        text.setText(id);
    }

    void focus() {
        text.requestFocus();
        text.selectAll();
    }

    void refresh(boolean searching) {
        matches.searchFor(searching ? text.getText() : "");
        note.setText(matches.matches().isEmpty() ? "" : matches.note());
        table.show(
                matches.matches(),
                feed().value().isPresent()
                        ? "No id, and no word of a name, starts so. " + matches.note()
                        : feed().state().get().problem().orElse("Searching…"));
    }

    private void onKey(KeyEvent event) {
        if (event.getCode() == KeyCode.ESCAPE) {
            text.setText(lookedUp);
            text.selectAll();
        } else if (event.getCode() == KeyCode.DOWN
                && table.isVisible()
                && !matches.matches().isEmpty()) {
            table.select(matches.matches().get(0).user());
            table.lookup("#" + TABLE).requestFocus();
            event.consume();
        }
    }
}

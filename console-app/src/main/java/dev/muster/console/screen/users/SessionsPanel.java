package dev.muster.console.screen.users;

import dev.muster.console.action.Action;
import dev.muster.console.data.Status;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.text.Formats;
import dev.muster.console.text.Moments;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Widgets;
import dev.muster.core.ops.UserSessions.Session;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.util.List;
import javafx.scene.control.TextField;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** When a user was connected: a strip for each device, the answer for one moment, and each session as a row. */
final class SessionsPanel {
    private static final double MOMENT_PIXELS = 232;

    private final SessionsViewModel model;
    private final TextField moment = Widgets.field("moment", "03:20, or yesterday 14:00");
    private final StatusLabel answer = Widgets.withId("moment-answer", new StatusLabel());
    private final StatusLabel caveat = Widgets.withId("sessions-note", new StatusLabel());
    private final SessionStrips strips;
    private final DataTable<Session> table;
    private final VBox root;

    SessionsPanel(ScreenContext context, SessionsViewModel model) {
        this.model = model;
        strips = Widgets.withId(
                "session-strips",
                new SessionStrips(
                        time -> {
                            moment.setText(Formats.dateAndTime(time));
                            model.ask(time);
                        },
                        context.range()::narrow));
        moment.setPrefWidth(MOMENT_PIXELS);
        moment.setOnAction(event -> context.actions()
                .run(Action.show(
                        "Ask about a moment",
                        Icon.SEARCH,
                        () -> model.ask(
                                Moments.parse(moment.getText(), context.range().now())))));
        answer.setWrapText(true);
        table = new DataTable<>(
                "user-sessions",
                "Sessions",
                context.buttons(),
                session -> List.of(session.device(), session.from()),
                List.of(
                        Column.text("Device", 112, session -> session.device().value()),
                        Column.figure("From", 184, Session::from, Formats::dateAndTime),
                        Column.figure("To", 184, Session::to, Formats::dateAndTime),
                        Column.figure("Lasted", 80, model::length, Formats::duration),
                        Column.status("Ended by", 176, SessionStrips::ending),
                        context.nodeColumn(112, Session::node),
                        Column.text("Client", 120, session -> UserSearchBox.nameOf(session.client()))));
        table.setWhyNoMatch("No session in this range has that text.");
        VBox picture = Widgets.panel(
                Widgets.hbox(
                        Widgets.unshrinkable(Widgets.text("When they were connected", Css.STRONG)),
                        Widgets.spacer(),
                        caveat),
                strips,
                Widgets.hbox(Widgets.unshrinkable(Widgets.text("Connected at")), Widgets.unshrinkable(moment), answer));
        picture.setMinHeight(Region.USE_PREF_SIZE);
        root = Widgets.growing(Widgets.vbox(picture, table));
    }

    Region root() {
        return root;
    }

    void clear() {
        moment.clear();
        model.forgetMoment();
    }

    void refresh() {
        strips.show(model.shown().orElse(null), model.asked().orElse(null));
        Widgets.setShown(caveat, model.caveat().isPresent());
        model.caveat().ifPresent(caveat::show);
        answer.show(model.answer()
                .orElseGet(() -> new Status(
                        Tone.NEUTRAL,
                        "Type a time in " + Formats.zone()
                                + " and press Enter, or click the strips. A drag zooms in.")));
        table.show(model.newestFirst(), model.whyNone());
    }
}

package dev.muster.console.screen.users;

import dev.muster.console.action.Action;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.DetailList;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Widgets;
import dev.muster.core.ops.UserThreads.ThreadSummary;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import javafx.scene.control.Button;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** Lists a user's threads with their counts, and says why one message did or did not arrive. It never shows its text. */
final class ThreadsPanel {
    private static final double THREAD_PIXELS = 296;
    private static final double NUMBER_PIXELS = 88;
    private static final double FACTS_PIXELS = 104;

    private final ThreadsViewModel model;
    private final DataTable<ThreadSummary> table;
    private final TextField thread = Widgets.field("delivery-thread", "A thread's id");
    private final TextField number = Widgets.field("delivery-seq", "The last");
    private final StatusLabel conclusion = Widgets.withId("delivery", new StatusLabel());
    private final DetailList facts = Widgets.withId("delivery-facts", new DetailList());
    private final Button earlier;
    private final Button later;
    private final VBox root;

    ThreadsPanel(ScreenContext context, ThreadsViewModel model) {
        this.model = model;
        ActionButtons buttons = context.buttons();
        table = new DataTable<>(
                "user-threads",
                "Latest threads",
                buttons,
                ThreadSummary::thread,
                List.of(
                        Column.text("Thread", 280, summary -> summary.thread().value()),
                        Column.text(
                                "With",
                                160,
                                summary -> summary.with() == null
                                        ? "A group"
                                        : summary.with().value()),
                        Column.figure("Members", 88, ThreadSummary::members, Formats::count),
                        Column.figure("Messages", 88, ThreadSummary::messages, Formats::count),
                        Column.figure("Unread", 80, ThreadSummary::unread, Formats::count),
                        Column.text("Muted", 72, summary -> summary.muted() ? "Yes" : "No"),
                        Column.figure("Last message", 192, ThreadSummary::lastAt, Formats::dateAndTime)));
        table.setWhyNoMatch("None of the latest threads has that text. For an older one, paste its id below.");
        table.selected()
                .map(row -> row.map(ThreadSummary::thread))
                .addListener((selected, before, latest) -> latest.ifPresent(id -> explain(id.value(), "")));
        Action explain = Action.show("Explain a message", Icon.CHAT, () -> explain(thread.getText(), number.getText()));
        List.of(thread, number)
                .forEach(field -> field.setOnAction(event -> context.actions().run(explain)));
        thread.setPrefWidth(THREAD_PIXELS);
        number.setPrefWidth(NUMBER_PIXELS);
        earlier = buttons.iconOnly(Action.show("Earlier message", Icon.PREVIOUS, () -> step(-1)));
        later = buttons.iconOnly(Action.show("Later message", Icon.NEXT, () -> step(1)));
        conclusion.setWrapText(true);
        conclusion.setMinHeight(Region.USE_PREF_SIZE);
        facts.setMinHeight(FACTS_PIXELS);
        VBox delivery = Widgets.panel(
                Widgets.hbox(
                        Widgets.text("Did a message arrive?", Css.STRONG),
                        Widgets.spacer(),
                        Widgets.text("Thread", Css.MUTED),
                        thread,
                        Widgets.text("Message", Css.MUTED),
                        number,
                        new HBox(earlier, later)),
                conclusion,
                facts);
        delivery.setMinHeight(Region.USE_PREF_SIZE);
        root = Widgets.growing(Widgets.vbox(table, delivery));
    }

    Region root() {
        return root;
    }

    void clear() {
        thread.clear();
        number.clear();
        model.forgetMessage();
    }

    void refresh() {
        if (!model.hasAsked() && thread.getText().isEmpty() && !model.threads().isEmpty()) {
            explain(model.threads().get(0).thread().value(), "");
        }
        table.show(model.threads(), model.whyNone());
        conclusion.show(model.conclusion());
        facts.show(model.facts());
        earlier.setDisable(model.report().filter(found -> found.seq() == 1).isPresent());
        later.setDisable(
                model.report().filter(found -> found.seq() == found.lastSeq()).isPresent());
    }

    private void step(int by) {
        model.report().ifPresent(found -> explain(found.thread().value(), Long.toString(found.seq() + by)));
    }

    private void explain(String threadId, String seq) {
        thread.setText(threadId);
        number.setText(seq);
        model.explain(threadId, seq);
    }
}

package dev.muster.console.screen.timeline;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.muster.console.action.Action;
import dev.muster.console.live.Feed;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.widget.Buttons;
import dev.muster.console.widget.Choice;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.Notice;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Table;
import dev.muster.console.widget.Trend;
import dev.muster.core.archive.Event;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SlotRange;
import dev.muster.core.ops.TimeRange;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Supplier;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.controlsfx.control.RangeSlider;
import org.jspecify.annotations.Nullable;

public final class TimelineView implements Screen {
    private static final String USUAL = "Last 24 hours";
    private static final String ZOOMED = "Around an event";
    private static final List<Map.Entry<String, Duration>> SPANS = List.of(
            Map.entry(USUAL, ofDays(1)),
            Map.entry("Last 15 minutes", ofMinutes(15)),
            Map.entry("Last 2 hours", ofHours(2)),
            Map.entry("Last 7 days", ofDays(7)));
    private static final double CHART_PIXELS = 208;
    private static final double SPAN_PIXELS = 160;
    private static final double RANGE_PIXELS = 320;

    private final Context context;
    private final TimelineViewModel model;
    private final Choice span = new Choice("timeline-span", USUAL);
    private final RangeSlider part = Parts.named("timeline-part", new RangeSlider(0, 1, 0, 1));
    private final Label range = Parts.text("", Css.CAPTION);
    private final Label step = Parts.text("", Css.CAPTION);
    private final Trend load = Trend.ofThePast();
    private final Trend harm = Parts.named("harm", Trend.ofThePast());
    private final Table<Event> events;
    private final Button zoom;
    private final Button sweep;
    private final Notice story;
    private final VBox root;
    private @Nullable TimeRange zoomed;
    private String linkedTo = "";

    public TimelineView(Context context) {
        this.context = context;
        model = new TimelineViewModel(context.live());
        Buttons buttons = context.buttons();
        events = new Table<>(
                "events",
                "Events and audit log",
                buttons,
                TimelineView::key,
                List.of(
                        Column.text("When", 176, event -> Words.dateAndTime(event.at())),
                        Column.status("Kind", 116, event -> Status.of(event.kind())),
                        Column.text("What", 432, Event::text),
                        Column.figure("Lasted", 64, Event::length, Words::delay),
                        Column.text(
                                "By",
                                88,
                                event -> event.by() == null ? "" : event.by().name()),
                        Column.text(
                                "Why",
                                144,
                                event -> event.by() == null ? "" : event.by().reason())));
        zoom = buttons.of(Action.show("Zoom in", Icon.SEARCH, () -> {
            zoomed = TimelineViewModel.around(chosen());
            span.setValue(ZOOMED);
            showWhole();
        }));
        sweep = Parts.named(
                "dry-run-slots", buttons.of(Action.show("Dry run its slots", Icon.SWEEPS, this::dryRun), Css.PRIMARY));
        story = new Notice("story", zoom, sweep);

        span.offer(SPANS.stream().map(Map.Entry::getKey).toList());
        span.setPrefWidth(SPAN_PIXELS);
        range.setMinWidth(RANGE_PIXELS);
        part.setBlockIncrement(0.02);
        part.setAccessibleText("Part of the range");
        HBox.setHgrow(part, Priority.ALWAYS);
        Region charts = Parts.evenColumns(
                Parts.panel("Load", "per second", load),
                Parts.panel(Parts.line(Parts.text("Harm", Css.STRONG), step), harm));
        charts.setMinHeight(CHART_PIXELS);
        root = Parts.stack(Parts.line(span, part, range), story, charts, events);
        Parts.watch(this::showWhole, span.valueProperty());
        Parts.watch(
                this::ask,
                part.lowValueProperty(),
                part.highValueProperty(),
                part.lowValueChangingProperty(),
                part.highValueChangingProperty());
        Parts.watch(this::showChosen, events.selected());
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        events.show(model.events(), model.whyNoEvents());
        model.events().stream()
                .filter(event -> event.at().toString().equals(linkedTo))
                .findFirst()
                .ifPresent(event -> {
                    linkedTo = "";
                    events.select(key(event));
                });
        range.setText(model.range());
        step.setText(model.step());
        showChosen();
    }

    @Override
    public Status freshness() {
        return model.freshness();
    }

    @Override
    public List<Feed<?>> feeds() {
        return model.feeds();
    }

    /** Selects the event of that time, once it has been read. */
    @Override
    public void turnTo(String time) {
        if (!time.isEmpty()) {
            linkedTo = time;
            span.setValue(USUAL);
            refresh();
        }
    }

    private void showChosen() {
        Optional<Event> event = model.choose(events.selected().get());
        story.show(model.story());
        Parts.show(zoom, event.isPresent());
        Parts.show(sweep, event.filter(chosen -> chosen.kind().isHarmful()).isPresent());
        sweep.setText(
                event.filter(chosen -> chosen.slots().isEmpty()).isPresent()
                        ? "Dry run all slots"
                        : "Dry run its slots");
        load.show(model.load(), model.marks());
        harm.show(model.harm(), model.marks());
    }

    private Event chosen() {
        return model.choose(events.selected().get())
                .orElseThrow(() -> new Refusal(Refusal.Code.NOT_FOUND, "Select an event first."));
    }

    private void dryRun() {
        List<SlotRange> slots =
                chosen().slots().isEmpty() ? List.of(new SlotRange(0, SlotRange.COUNT - 1)) : chosen().slots();
        context.navigator()
                .go(
                        ScreenName.SWEEPS,
                        slots.stream()
                                .map(each -> each.first() + "-" + each.last())
                                .collect(joining(",")));
    }

    private void showWhole() {
        part.setLowValue(0);
        part.setHighValue(1);
        ask();
    }

    /** The whole of a span moves on with the time. A part of one holds still. */
    private void ask() {
        if (part.isLowValueChanging() || part.isHighValueChanging()) {
            return;
        }
        Supplier<TimeRange> whole = () -> SPANS.stream()
                .filter(each -> each.getKey().equals(span.getValue()))
                .findFirst()
                .map(each -> TimeRange.last(each.getValue(), context.live().now()))
                .orElseGet(() -> requireNonNull(zoomed));
        TimeRange now = whole.get();
        DoubleFunction<Instant> at =
                share -> now.from().plusMillis(Math.round(share * now.length().toMillis()));
        TimeRange narrowed = new TimeRange(at.apply(part.getLowValue()), at.apply(part.getHighValue()));
        model.follow(part.getLowValue() == 0 && part.getHighValue() == 1 ? whole : () -> narrowed);
    }

    private static Object key(Event event) {
        return List.of(event.at(), event.kind(), event.subject());
    }
}

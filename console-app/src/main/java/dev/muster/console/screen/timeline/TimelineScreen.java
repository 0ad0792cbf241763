package dev.muster.console.screen.timeline;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Callout;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.Dropdown;
import dev.muster.console.widget.TimeChart;
import dev.muster.console.widget.Widgets;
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

public final class TimelineScreen implements Screen {
    private static final String DEFAULT_SPAN = "Last 24 hours";
    private static final String ZOOMED_SPAN = "Around an event";
    private static final List<Map.Entry<String, Duration>> SPANS = List.of(
            Map.entry(DEFAULT_SPAN, ofDays(1)),
            Map.entry("Last 15 minutes", ofMinutes(15)),
            Map.entry("Last 2 hours", ofHours(2)),
            Map.entry("Last 7 days", ofDays(7)));
    private static final double CHART_PIXELS = 208;
    private static final double SPAN_PIXELS = 160;
    private static final double RANGE_PIXELS = 320;

    private final ScreenContext context;
    private final TimelineViewModel model;
    private final Dropdown span = new Dropdown("timeline-span", DEFAULT_SPAN);
    private final RangeSlider slider = Widgets.withId("timeline-part", new RangeSlider(0, 1, 0, 1));
    private final Label range = Widgets.text("", Css.CAPTION);
    private final Label step = Widgets.text("", Css.CAPTION);
    private final TimeChart load = TimeChart.historical();
    private final TimeChart harm = Widgets.withId("harm", TimeChart.historical());
    private final DataTable<Event> events;
    private final Button zoom;
    private final Button sweep;
    private final Callout summary;
    private final VBox root;
    private @Nullable TimeRange zoomed;
    private String eventTimeToSelect = "";

    public TimelineScreen(ScreenContext context) {
        this.context = context;
        model = new TimelineViewModel(context.sharedFeeds());
        ActionButtons buttons = context.buttons();
        events = new DataTable<>(
                "events",
                "Events and audit log",
                buttons,
                TimelineScreen::key,
                List.of(
                        Column.text("When", 176, event -> Formats.dateAndTime(event.at())),
                        Column.status("Kind", 116, event -> Status.of(event.kind())),
                        Column.text("What", 432, Event::text),
                        Column.figure("Lasted", 64, Event::length, Formats::delay),
                        Column.text(
                                "By",
                                88,
                                event -> event.by() == null ? "" : event.by().name()),
                        Column.text(
                                "Why",
                                144,
                                event -> event.by() == null ? "" : event.by().reason())));
        zoom = buttons.create(Action.show("Zoom in", Icon.SEARCH, () -> {
            zoomed = TimelineViewModel.around(chosen());
            span.setValue(ZOOMED_SPAN);
            showWholeSpan();
        }));
        sweep = Widgets.withId(
                "dry-run-slots",
                buttons.create(Action.show("Dry run its slots", Icon.SWEEPS, this::dryRun), Css.PRIMARY));
        summary = new Callout("event-summary", zoom, sweep);

        span.setOptions(SPANS.stream().map(Map.Entry::getKey).toList());
        span.setPrefWidth(SPAN_PIXELS);
        range.setMinWidth(RANGE_PIXELS);
        slider.setBlockIncrement(0.02);
        slider.setAccessibleText("Part of the range");
        HBox.setHgrow(slider, Priority.ALWAYS);
        Region charts = Widgets.evenColumns(
                Widgets.panel("Load", "per second", load),
                Widgets.panel(Widgets.hbox(Widgets.text("Harm", Css.STRONG), step), harm));
        charts.setMinHeight(CHART_PIXELS);
        root = Widgets.vbox(Widgets.hbox(span, slider, range), summary, charts, events);
        Widgets.runNowAndOnChange(this::showWholeSpan, span.valueProperty());
        Widgets.runNowAndOnChange(
                this::updateRange,
                slider.lowValueProperty(),
                slider.highValueProperty(),
                slider.lowValueChangingProperty(),
                slider.highValueChangingProperty());
        Widgets.runNowAndOnChange(this::showChosen, events.selected());
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        events.show(model.events(), model.whyNoEvents());
        model.events().stream()
                .filter(event -> event.at().toString().equals(eventTimeToSelect))
                .findFirst()
                .ifPresent(event -> {
                    eventTimeToSelect = "";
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

    /** Selects the event that happened at this time, once it has loaded. */
    @Override
    public void navigateTo(String time) {
        if (!time.isEmpty()) {
            eventTimeToSelect = time;
            span.setValue(DEFAULT_SPAN);
            refresh();
        }
    }

    @Override
    public String selection() {
        return events.selected().get().map(event -> event.at().toString()).orElse("");
    }

    private void showChosen() {
        Optional<Event> event = model.choose(events.selected().get());
        summary.show(model.summary());
        Widgets.setShown(zoom, event.isPresent());
        Widgets.setShown(
                sweep, event.filter(chosen -> chosen.kind().isHarmful()).isPresent());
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

    private void showWholeSpan() {
        slider.setLowValue(0);
        slider.setHighValue(1);
        updateRange();
    }

    /**
     * Queries the range that the slider selects. A whole span, such as the last 24 hours, moves with the clock. A
     * narrowed one stays fixed.
     */
    private void updateRange() {
        if (slider.isLowValueChanging() || slider.isHighValueChanging()) {
            return;
        }
        Supplier<TimeRange> whole = () -> SPANS.stream()
                .filter(each -> each.getKey().equals(span.getValue()))
                .findFirst()
                .map(each ->
                        TimeRange.last(each.getValue(), context.sharedFeeds().now()))
                .orElseGet(() -> requireNonNull(zoomed));
        TimeRange now = whole.get();
        DoubleFunction<Instant> at =
                share -> now.from().plusMillis(Math.round(share * now.length().toMillis()));
        TimeRange narrowed = new TimeRange(at.apply(slider.getLowValue()), at.apply(slider.getHighValue()));
        model.setRange(slider.getLowValue() == 0 && slider.getHighValue() == 1 ? whole : () -> narrowed);
    }

    private static Object key(Event event) {
        return List.of(event.at(), event.kind(), event.subject());
    }
}

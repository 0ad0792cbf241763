package dev.muster.console.screen.timeline;

import static java.time.Duration.ofDays;
import static java.util.stream.Collectors.joining;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.data.RangeChoice;
import dev.muster.console.data.Status;
import dev.muster.console.screen.FigureGroup;
import dev.muster.console.screen.HistoryPanel;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.text.Formats;
import dev.muster.console.text.Moments;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Callout;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.Widgets;
import dev.muster.core.archive.Event;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SlotRange;
import dev.muster.core.ops.Figure;
import dev.muster.core.ops.TimeRange;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class TimelineScreen implements Screen {
    private static final RangeChoice LAST_DAY = new RangeChoice.Last(ofDays(1));
    private static final double MIN_CHART_PIXELS = 232;
    private static final double MIN_TABLE_PIXELS = 200;

    private final ScreenContext context;
    private final TimelineViewModel model;
    private final List<HistoryPanel> charts;
    private final DataTable<Event> events;
    private final Button lookBack;
    private final Button incidents;
    private final Button zoom;
    private final Button sweep;
    private final Callout summary;
    private final VBox root;
    private Optional<Instant> timeToSelect = Optional.empty();

    public TimelineScreen(ScreenContext context) {
        this.context = context;
        model = new TimelineViewModel(context.sharedFeeds());
        ActionButtons buttons = context.buttons();
        events = new DataTable<>(
                "events",
                "Events and audit log",
                buttons,
                TimelineViewModel::key,
                List.of(
                        Column.text("When", 184, event -> Formats.dateAndTime(event.at())),
                        Column.status("Kind", 120, Status::of),
                        Column.text("What", 432, Event::text),
                        Column.figure("Lasted", 64, Event::length, TimelineViewModel::lasted),
                        Column.text(
                                "By",
                                88,
                                event -> event.by() == null ? "" : event.by().name()),
                        Column.text(
                                "Why",
                                136,
                                event -> event.by() == null ? "" : event.by().reason())));
        events.setSearch("Text, or a user's id", model::search, model::isAboutUser);
        lookBack = buttons.create(Action.show(
                "Look back 24 hours", Icon.TIMELINE, () -> context.range().choose(LAST_DAY)));
        zoom = buttons.create(
                Action.show("Zoom in", Icon.SEARCH, () -> context.range().narrow(TimelineViewModel.around(chosen()))));
        sweep = Widgets.withId(
                "dry-run-slots",
                buttons.create(Action.show("Dry run its slots", Icon.SWEEPS, this::dryRun), Css.PRIMARY));
        incidents = Widgets.withId(
                "open-incidents",
                buttons.create(
                        Action.show("Open the incidents in this range", Icon.INCIDENTS, () -> openIncident(chosen()))));
        events.setOnOpen(event -> {
            if (event.kind() == Event.Kind.INCIDENT) {
                openIncident(event);
            }
        });
        summary = new Callout("event-summary", lookBack, incidents, zoom, sweep);
        charts = List.of(
                context.history("load", FigureGroup.of(Figure.CONNECTIONS)),
                context.history("harm", FigureGroup.HARM),
                context.history("delay", FigureGroup.PUSH_DELAY));
        Region row = Widgets.growing(Widgets.evenColumns(charts.toArray(Node[]::new)));
        row.setMinHeight(MIN_CHART_PIXELS);
        events.setMinHeight(MIN_TABLE_PIXELS);
        root = Widgets.vbox(summary, row, events);
        Widgets.runNowAndOnChange(this::showChosen, events.selected());
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        events.setWhyNoMatch(model.whyNoMatch());
        events.show(model.events(), model.whyNoEvents());
        model.events().stream()
                .filter(event -> timeToSelect.filter(event.at()::equals).isPresent())
                .findFirst()
                .ifPresent(event -> {
                    timeToSelect = Optional.empty();
                    events.select(TimelineViewModel.key(event));
                });
        showChosen();
    }

    @Override
    public Status freshness() {
        return model.freshness();
    }

    @Override
    public List<Feed<?>> feeds() {
        return Stream.concat(model.feeds().stream(), HistoryPanel.feedsOf(charts).stream())
                .distinct()
                .toList();
    }

    @Override
    public boolean usesRange() {
        return true;
    }

    /** Selects the event that happened at this time once it has loaded, and moves the range to it if need be. */
    @Override
    public void navigateTo(String time) {
        if (!time.isEmpty()) {
            Instant at = Moments.parse(time, context.range().now());
            TimeRange shown = context.range().resolve();
            timeToSelect = Optional.of(at);
            if (at.isBefore(shown.from()) || at.isAfter(shown.to())) {
                Duration half = RangeChoice.DEFAULT.resolve(at).length().dividedBy(2);
                context.range().narrow(new TimeRange(at.minus(half), at.plus(half)));
            }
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
        Widgets.setShown(
                lookBack,
                event.isEmpty()
                        && model.freshness().tone() == Tone.GOOD
                        && context.range().resolve().length().toDays() < 1);
        Widgets.setShown(incidents, model.incidents() > 0);
        incidents.setText(
                event.filter(chosen -> chosen.kind() == Event.Kind.INCIDENT).isPresent()
                        ? "Open the incident"
                        : Formats.count(model.incidents(), "incident"));
        Widgets.setShown(zoom, event.isPresent());
        Widgets.setShown(
                sweep,
                event.filter(chosen -> chosen.kind().isHarmful() && chosen.kind() != Event.Kind.INCIDENT)
                        .isPresent());
        sweep.setText(
                event.filter(chosen -> chosen.slots().isEmpty()).isPresent()
                        ? "Dry run all slots"
                        : "Dry run its slots");
        charts.forEach(chart -> {
            chart.highlight(event);
            chart.refresh();
        });
    }

    private Event chosen() {
        return model.choose(events.selected().get())
                .orElseThrow(() -> new Refusal(Refusal.Code.NOT_FOUND, "Select an event first."));
    }

    /** Opens the event's page if it is an incident, and otherwise the list. */
    private void openIncident(Event event) {
        context.navigator().go(ScreenName.INCIDENTS, event.kind() == Event.Kind.INCIDENT ? event.subject() : "");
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
}

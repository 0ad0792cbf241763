package dev.muster.console.screen.overview;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.console.data.Feed;
import dev.muster.console.data.FeedHistory;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.core.archive.Event;
import dev.muster.core.ops.Events;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.NodeView;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.ops.TimeRange;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The deployment's health, totals and recent events. */
final class OverviewViewModel {
    private static final Duration EVENTS_POLL_INTERVAL = ofSeconds(3);
    private static final int MAX_RECENT_EVENTS = 20;

    private final SharedFeeds sharedFeeds;
    private final Feed<Events> events;

    OverviewViewModel(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        events = new Feed<>(sharedFeeds.loop(), EVENTS_POLL_INTERVAL);
        events.setQuery(() -> sharedFeeds.inspector().events(TimeRange.last(ofDays(1), sharedFeeds.now())));
    }

    Feed<Events> events() {
        return events;
    }

    /** Returns the most severe problem, or a summary that says that the deployment is healthy. */
    Status health() {
        Optional<String> unread = sharedFeeds
                .deployment()
                .state()
                .get()
                .problem()
                .or(sharedFeeds.fleet().state().get()::problem);
        List<ShardsView.Shard> down = sharedFeeds
                .shards()
                .state()
                .get()
                .fresh()
                .map(ShardsView::partlyDown)
                .orElse(List.of());
        if (unread.isPresent() && !down.isEmpty()) {
            return new Status(
                    Tone.ERROR,
                    down.get(0).outage() + " The nodes' reports cannot be read either, so the totals are not current.");
        } else if (unread.isPresent()) {
            return new Status(
                    Tone.ERROR, "The deployment cannot be read, and the console keeps trying. " + unread.get());
        }
        return problems().stream()
                .map(HealthProblem::status)
                .filter(status -> status.tone() != Tone.NEUTRAL)
                .findFirst()
                .or(() -> sharedFeeds.fleet().value().map(this::healthy))
                .orElse(new Status(Tone.BUSY, "Reading the deployment…"));
    }

    List<HealthProblem> problems() {
        return HealthProblem.findAll(
                sharedFeeds.fleet().state().get().fresh(),
                sharedFeeds.shards().state().get().fresh());
    }

    String whyNoProblems() {
        if (sharedFeeds.fleet().state().get().fresh().isEmpty()) {
            return "Not known until the deployment can be read.";
        }
        return sharedFeeds
                        .shards()
                        .state()
                        .get()
                        .fresh()
                        .filter(view -> view.shortfall().isEmpty())
                        .isPresent()
                ? "None. Nodes, replicas, skew, eviction, unsaved last seen and slow readers are all in order."
                : "None in the nodes. Not every Redis server could be checked: see Shards.";
    }

    List<Event> recent() {
        return events.value().stream()
                .flatMap(all -> all.events().stream())
                .limit(MAX_RECENT_EVENTS)
                .toList();
    }

    String whyNoEvents() {
        return events.state().get().problem().orElse(events.value().isPresent() ? "None in the last day." : "Reading…");
    }

    String total(Function<FleetView.Totals, Number> figure, Function<Number, String> format) {
        return sharedFeeds
                .load()
                .map(FleetView.Load::totals)
                .map(figure)
                .map(format)
                .orElse(Formats.UNKNOWN);
    }

    /**
     * Formats a count of accounts. A large fleet estimates these from samples, and the count is then marked as
     * approximate.
     */
    String accounts(Function<FleetView.Totals, Number> figure) {
        return (sharedFeeds.load().filter(load -> load.totals().estimated()).isPresent() ? "≈ " : "")
                + total(figure, Formats::count);
    }

    List<FeedHistory.Point> history(Function<FleetView.Totals, Number> figure) {
        return sharedFeeds.loadHistory(load -> figure.apply(load.totals()));
    }

    private Status healthy(FleetView fleet) {
        long nodes = fleet.nodes().stream()
                .filter(node -> node.state() == NodeView.Life.LIVE)
                .count();
        String store = sharedFeeds
                .shards()
                .value()
                .map(view -> view.kind() == ShardsView.Kind.MEMORY
                        ? " on the memory store"
                        : " on " + Formats.count(view.servers().size(), "Redis server"))
                .orElse("");
        return new Status(
                Tone.GOOD,
                "Healthy: " + Formats.count(nodes, "node") + (nodes == 1 ? " is" : " are") + " serving "
                        + Formats.count(requireNonNull(fleet.load()).totals().connections(), "connection") + store
                        + ".");
    }
}

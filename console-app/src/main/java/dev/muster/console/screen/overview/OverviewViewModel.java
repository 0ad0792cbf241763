package dev.muster.console.screen.overview;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.console.live.Feed;
import dev.muster.console.live.Live;
import dev.muster.console.live.Status;
import dev.muster.console.live.Trail;
import dev.muster.console.live.Words;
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

/** The deployment at a glance. */
final class OverviewViewModel {
    private static final Duration EVENTS_EVERY = ofSeconds(3);
    private static final int RECENT = 20;

    private final Live live;
    private final Feed<Events> events;

    OverviewViewModel(Live live) {
        this.live = live;
        events = new Feed<>(live.loop(), EVENTS_EVERY);
        events.follow(() -> live.inspector().events(TimeRange.last(ofDays(1), live.now())));
    }

    Feed<Events> events() {
        return events;
    }

    /** The gravest thing that is wrong, or that nothing is. */
    Status health() {
        Optional<String> unread = live.deployment()
                .reading()
                .get()
                .problem()
                .or(live.fleet().reading().get()::problem);
        if (unread.isPresent()) {
            return new Status(
                    Tone.TROUBLE, "The deployment cannot be read, and the console keeps trying. " + unread.get());
        }
        return concerns().stream()
                .map(Concern::status)
                .filter(status -> status.tone() != Tone.QUIET)
                .findFirst()
                .or(() -> live.fleet().value().map(this::healthy))
                .orElse(new Status(Tone.BUSY, "Reading the deployment…"));
    }

    List<Concern> concerns() {
        return live.fleet()
                .reading()
                .get()
                .fresh()
                .map(fleet -> Concern.in(fleet, live.shards().reading().get().fresh()))
                .orElse(List.of());
    }

    String whyNoConcerns() {
        if (live.fleet().reading().get().fresh().isEmpty()) {
            return "Not known until the deployment can be read.";
        }
        return live.shards()
                        .reading()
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
                .limit(RECENT)
                .toList();
    }

    String whyNoEvents() {
        return events.reading()
                .get()
                .problem()
                .orElse(events.value().isPresent() ? "None in the last day." : "Reading…");
    }

    String total(Function<FleetView.Totals, Number> figure, Function<Number, String> words) {
        return live.load().map(FleetView.Load::totals).map(figure).map(words).orElse(Words.UNKNOWN);
    }

    /** Accounts are counted from samples in a large fleet, and are then marked so. */
    String accounts(Function<FleetView.Totals, Number> figure) {
        return (live.load().filter(load -> load.totals().estimated()).isPresent() ? "≈ " : "")
                + total(figure, Words::count);
    }

    List<Trail.Point> past(Function<FleetView.Totals, Number> figure) {
        return live.loadTrail(load -> figure.apply(load.totals()));
    }

    private Status healthy(FleetView fleet) {
        long nodes = fleet.nodes().stream()
                .filter(node -> node.state() == NodeView.Life.LIVE)
                .count();
        String store = live.shards()
                .value()
                .map(view -> view.kind() == ShardsView.Kind.MEMORY
                        ? " on the memory store"
                        : " on " + Words.count(view.servers().size(), "Redis server"))
                .orElse("");
        return new Status(
                Tone.GOOD,
                "Healthy: " + Words.count(nodes, "node") + (nodes == 1 ? " is" : " are") + " serving "
                        + Words.count(requireNonNull(fleet.load()).totals().connections(), "connection") + store + ".");
    }
}

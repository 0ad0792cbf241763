package dev.muster.console.screen.nodes;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.live.Live;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Facts.Fact;
import dev.muster.console.widget.Trend;
import dev.muster.core.fleet.DrainProgress;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.NodeView;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fleet's nodes. One that has ended has no load to show, only its last report. */
record NodesViewModel(Live live) {
    private static final int MOST_CHARTED = 4;

    List<NodeView> nodes() {
        return live.fleet().value().map(FleetView::nodes).orElse(List.of());
    }

    String whyNoNodes() {
        return live.fleet().value().isPresent() ? "No node is running. Start one with muster node." : live.whyNoLoad();
    }

    @Nullable
    Duration uptime(NodeView node) {
        return live.fleet()
                .value()
                .filter(fleet -> node.state().isRunning())
                .map(fleet -> Duration.between(node.startedAt(), fleet.at()))
                .orElse(null);
    }

    /** The chosen node first, and then as many others as a chart can tell apart. */
    List<Trend.Series> connections(Optional<NodeView> chosen) {
        return Stream.concat(chosen.stream(), nodes().stream())
                .map(NodeView::name)
                .distinct()
                .limit(MOST_CHARTED)
                .sorted()
                .map(name -> new Trend.Series(
                        name,
                        live.fleetTrail()
                                .of(fleet -> fleet.nodes().stream()
                                        .filter(node -> node.name().equals(name)
                                                && node.state().isRunning())
                                        .map(NodeView::connections)
                                        .findFirst())))
                .toList();
    }

    List<Fact> facts(NodeView node) {
        DrainProgress drain = node.drain();
        if (drain != null) {
            return List.of(
                    new Fact("Drain", drain.isSafeToStop() ? "Safe to stop" : "Closing its sockets"),
                    new Fact("Remaining", Words.count(drain.remaining())),
                    new Fact("On their way", Words.count(drain.waiting())),
                    new Fact("Back elsewhere", Words.count(drain.backElsewhere())),
                    new Fact("Never returned", Words.count(drain.neverReturned())),
                    new Fact("False offlines", Words.count(drain.falseOfflines())));
        }
        return List.of(
                new Fact("Started", Words.dateAndTime(node.startedAt())),
                new Fact("Socket", requireNonNullElse(node.socket(), "None: its clients are in this process")),
                new Fact("API", requireNonNullElse(node.api(), "None")),
                new Fact("Watched users", Words.count(node.watchedUsers())),
                new Fact("Cell channels", Words.count(node.cellSubscriptions())),
                new Fact("Unsaved last seen", Words.count(node.unsaved())),
                new Fact("Heap", Words.bytes(node.heapUsedBytes()) + " of " + Words.bytes(node.heapMaxBytes())));
    }

    boolean isLast(NodeView node) {
        return nodes().stream()
                .filter(other -> other.state() == NodeView.Life.LIVE)
                .allMatch(other -> other.name().equals(node.name()));
    }

    String drainWarning(NodeView node) {
        return isLast(node)
                ? "This is the last node. Its " + Words.count(node.connections(), "connection")
                        + " will have nowhere to go, and their users will go offline as their leases run out."
                : "Its " + Words.count(node.connections(), "connection")
                        + " will be closed in paced batches, and stay online while they reconnect to another node. It takes no clients again until it is restarted.";
    }
}

package dev.muster.console.screen.nodes;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.data.SharedFeeds;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.DetailList.Detail;
import dev.muster.core.fleet.DrainProgress;
import dev.muster.core.ops.NodeView;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fleet's nodes. A node that has stopped has no current load, only its last report. */
record NodesViewModel(SharedFeeds sharedFeeds) {
    List<NodeView> nodes() {
        return sharedFeeds.nodes();
    }

    /** Such as "998 live · 2 dead". */
    String census() {
        return sharedFeeds.fleet().value().stream()
                .flatMap(fleet -> Stream.of(NodeView.Life.values())
                        .filter(state -> fleet.count(state) > 0)
                        .map(state -> Formats.count(fleet.count(state)) + " " + state.word()))
                .collect(Collectors.joining(" · "));
    }

    String whyNoNodes() {
        return sharedFeeds.fleet().value().isPresent()
                ? "No node is running. Start one with muster node."
                : sharedFeeds.whyNoLoad();
    }

    @Nullable
    Duration uptime(NodeView node) {
        return sharedFeeds
                .fleet()
                .value()
                .filter(fleet -> node.state().isRunning())
                .map(fleet -> Duration.between(node.startedAt(), fleet.at()))
                .orElse(null);
    }

    List<Detail> details(NodeView node) {
        DrainProgress drain = node.drain();
        if (drain != null) {
            return List.of(
                    new Detail("Drain", drain.isSafeToStop() ? "Safe to stop" : "Closing its sockets"),
                    new Detail("Remaining", Formats.count(drain.remaining())),
                    new Detail("On their way", Formats.count(drain.waiting())),
                    new Detail("Back elsewhere", Formats.count(drain.backElsewhere())),
                    new Detail("Never returned", Formats.count(drain.neverReturned())),
                    new Detail("False offlines", Formats.count(drain.falseOfflines())));
        }
        return List.of(
                new Detail("Started", Formats.dateAndTime(node.startedAt())),
                new Detail("Socket", requireNonNullElse(node.socket(), "None: in-process clients")),
                new Detail("API", requireNonNullElse(node.api(), "None")),
                new Detail("Watched users", Formats.count(node.watchedUsers())),
                new Detail("Cell channels", Formats.count(node.cellSubscriptions())),
                new Detail("Unsaved last seen", Formats.count(node.unsaved())),
                new Detail("Heap", Formats.bytes(node.heapUsedBytes()) + " of " + Formats.bytes(node.heapMaxBytes())));
    }

    boolean isLast(NodeView node) {
        return nodes().stream()
                .filter(other -> other.state() == NodeView.Life.LIVE)
                .allMatch(other -> other.name().equals(node.name()));
    }

    String drainWarning(NodeView node) {
        return isLast(node)
                ? "This is the last node. Its " + Formats.count(node.connections(), "connection")
                        + " will have nowhere to go, and their users will go offline as their leases run out."
                : "Its " + Formats.count(node.connections(), "connection")
                        + " will be closed in paced batches, and stay online while they reconnect to another node. It takes no clients again until it is restarted.";
    }
}

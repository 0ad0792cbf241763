package dev.muster.console.screen.overview;

import dev.muster.console.live.Live;
import dev.muster.console.live.Status;
import dev.muster.console.live.Trail;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Bars;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.NodeView;
import dev.muster.core.ops.ShardsView;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The deployment at a glance. */
record OverviewViewModel(Live live) {
    /** The gravest thing that is wrong, or that nothing is. */
    Status health() {
        Optional<String> unread = live.deployment()
                .reading()
                .get()
                .problem()
                .or(live.fleet().reading().get()::problem);
        Optional<FleetView> fleet = live.fleet().value();
        if (unread.isPresent()) {
            return new Status(
                    Tone.TROUBLE, "The deployment cannot be read, and the console keeps trying. " + unread.get());
        }
        return fleet.map(view -> health(view, live.shards().reading().get().fresh()))
                .orElse(new Status(Tone.BUSY, "Reading the deployment…"));
    }

    static Status health(FleetView fleet, Optional<ShardsView> shards) {
        FleetView.Load load = fleet.load();
        List<String> dead = names(fleet, NodeView.Life.DEAD);
        List<String> live = names(fleet, NodeView.Life.LIVE);
        List<String> silent = shards.stream()
                .flatMap(view -> view.servers().stream())
                .filter(ShardsView.Server::isSilent)
                .map(ShardsView.Server::address)
                .toList();
        if (load == null) {
            return new Status(
                    Tone.TROUBLE,
                    "No node is alive. Nobody can connect, and accounts may be left as ghosts: run a sweep to count them.");
        } else if (load.leases().failedPerSecond() > 0) {
            return new Status(
                    Tone.TROUBLE,
                    Words.rate(load.leases().failedPerSecond())
                            + " heartbeats a second are not reaching the live store.");
        } else if (live.isEmpty()) {
            return new Status(Tone.TROUBLE, "Every running node is draining, so nobody can connect.");
        } else if (!dead.isEmpty()) {
            return new Status(
                    Tone.WARNING,
                    subject(dead) + " gone silent. A survivor settles the users left behind as their leases run out.");
        } else if (!silent.isEmpty()) {
            return new Status(
                    Tone.WARNING,
                    subject(silent) + " stopped answering. The nodes are serving from the other Redis servers.");
        }
        String store = shards.map(view -> view.kind() == ShardsView.Kind.MEMORY
                        ? " on the memory store"
                        : " on " + Words.count(view.servers().size(), "Redis server"))
                .orElse("");
        return new Status(
                Tone.GOOD,
                "Healthy: " + Words.count(live.size(), "node") + (live.size() == 1 ? " is" : " are") + " serving "
                        + Words.count(load.totals().connections(), "connection") + store + ".");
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

    List<Bars.Bar> nodes() {
        List<NodeView> nodes = live.fleet().value().map(FleetView::nodes).orElse(List.of());
        double most = nodes.stream().mapToLong(NodeView::connections).max().orElse(0);
        return nodes.stream()
                .map(node -> node.state().isRunning()
                        ? new Bars.Bar(
                                node.name(), node.connections() / most, Words.count(node.connections()), Tone.GOOD)
                        : new Bars.Bar(node.name(), 0, Words.of(node.state()), Tone.QUIET))
                .toList();
    }

    private static List<String> names(FleetView fleet, NodeView.Life life) {
        return fleet.nodes().stream()
                .filter(node -> node.state() == life)
                .map(NodeView::name)
                .toList();
    }

    private static String subject(List<String> names) {
        return String.join(" and ", names) + (names.size() == 1 ? " has" : " have");
    }
}

package dev.muster.console.screen.overview;

import static java.util.Comparator.comparing;

import dev.muster.console.data.Status;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.text.Formats;
import dev.muster.core.model.SlotRange;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.NodeView;
import dev.muster.core.ops.ShardsView;
import dev.muster.styles.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Something that is wrong with the deployment, with its severity, and the screen and row id that show its cause. */
record HealthProblem(Status status, ScreenName screen, String id) {
    private static final double MAX_SKEW = 1.5;
    private static final long MIN_KEYS_FOR_SKEW = 1_000;
    /** A healthy node always has a few last-seen times waiting to be saved, so fewer than this are not a problem. */
    private static final long UNSAVED_THRESHOLD = 100;

    /** Returns every problem, the most severe first. */
    static List<HealthProblem> findAll(Optional<FleetView> fleet, Optional<ShardsView> shards) {
        List<HealthProblem> all = new ArrayList<>();
        fleet.ifPresent(view -> checkNodes(view, all));
        fleet.map(FleetView::load).ifPresent(load -> checkLoad(load, all));
        shards.filter(view -> view.kind() != ShardsView.Kind.MEMORY).ifPresent(view -> checkShards(view, all));
        all.sort(comparing((HealthProblem problem) -> problem.status().tone()).reversed());
        return all;
    }

    private static void checkNodes(FleetView fleet, List<HealthProblem> all) {
        if (fleet.load() == null) {
            all.add(of(
                    Tone.ERROR,
                    "No node is alive. Nobody can connect, and accounts may be left as ghosts: run a sweep to count them.",
                    ScreenName.SWEEPS,
                    ""));
        } else if (fleet.nodes().stream().noneMatch(node -> node.state() == NodeView.Life.LIVE)) {
            all.add(of(Tone.ERROR, "Every running node is draining, so nobody can connect.", ScreenName.NODES, ""));
        }
        fleet.nodes().stream()
                .filter(node -> node.storeProblem() != null)
                .forEach(node -> all.add(of(
                        Tone.ERROR,
                        "Node " + node.name() + ": " + node.storeProblem(),
                        ScreenName.NODES,
                        node.name())));
        fleet.nodes().stream()
                .filter(node -> node.state() == NodeView.Life.DEAD)
                .forEach(node -> all.add(of(
                        Tone.WARNING,
                        "Node " + node.name()
                                + " has gone silent. Its users go offline as their leases run out, unless they reconnect.",
                        ScreenName.NODES,
                        node.name())));
        List<String> versions = fleet.nodes().stream()
                .filter(node -> node.state().isRunning())
                .map(NodeView::version)
                .distinct()
                .sorted()
                .toList();
        if (versions.size() > 1) {
            all.add(of(
                    Tone.NEUTRAL,
                    "The nodes run different versions: " + String.join(", ", versions) + ".",
                    ScreenName.NODES,
                    ""));
        }
    }

    private static void checkLoad(FleetView.Load load, List<HealthProblem> all) {
        if (load.leases().failedPerSecond() > 0) {
            all.add(of(
                    Tone.ERROR,
                    Formats.rate(load.leases().failedPerSecond())
                            + " heartbeats a second are not reaching the live store.",
                    ScreenName.SHARDS,
                    ""));
        }
        if (load.totals().unsaved() >= UNSAVED_THRESHOLD) {
            all.add(of(
                    Tone.WARNING,
                    Formats.count(load.totals().unsaved()) + " last-seen times are waiting for the durable store.",
                    ScreenName.NODES,
                    ""));
        }
        if (load.fanout().slowReaders() > 0) {
            all.add(of(
                    Tone.NEUTRAL,
                    "Frames are waiting for " + Formats.count(load.fanout().slowReaders(), "slow reader") + ".",
                    ScreenName.FANOUT,
                    ""));
        }
    }

    private static void checkShards(ShardsView view, List<HealthProblem> all) {
        List<ShardsView.Shard> serving =
                view.shards().stream().filter(shard -> shard.slotCount() > 0).toList();
        double meanKeys = serving.stream()
                .flatMap(shard -> Stream.ofNullable(shard.primary().figures()))
                .mapToLong(ShardsView.Figures::keys)
                .average()
                .orElse(0);
        for (ShardsView.Shard shard : serving) {
            String address = shard.primary().address();
            ShardsView.Figures figures = shard.primary().figures();
            if (shard.primary().isSilent()) {
                // Listed first because it is a root cause: it also fails heartbeats.
                all.add(0, of(Tone.ERROR, shard.outage(), ScreenName.SHARDS, address));
            } else if (shard.replicas().stream().allMatch(ShardsView.Server::isSilent)
                    && (figures != null || view.kind() == ShardsView.Kind.REDIS_CLUSTER)) {
                all.add(of(
                        Tone.WARNING,
                        "Slots " + SlotRange.words(shard.slots()) + " have no replica to take over from " + address
                                + ".",
                        ScreenName.SHARDS,
                        address));
            }
            if (shard.primary().isFull()) {
                // Listed first because it is a root cause: a full Redis also makes the nodes look dead.
                all.add(0, of(Tone.ERROR, address + ": " + ShardsView.Server.FULL, ScreenName.SHARDS, address));
            }
            if (figures != null && figures.eviction() != null) {
                all.add(of(
                        Tone.WARNING,
                        address + " may drop leases when it is full: its policy is " + figures.eviction()
                                + ", not noeviction.",
                        ScreenName.SHARDS,
                        address));
            }
            if (figures != null && figures.keys() >= MIN_KEYS_FOR_SKEW && figures.keys() > MAX_SKEW * meanKeys) {
                all.add(of(
                        Tone.NEUTRAL,
                        address + " holds " + Formats.percent(figures.keys() / meanKeys - 1)
                                + " more keys than the mean.",
                        ScreenName.SHARDS,
                        address));
            }
        }
    }

    private static HealthProblem of(Tone tone, String text, ScreenName screen, String id) {
        return new HealthProblem(new Status(tone, text), screen, id);
    }
}

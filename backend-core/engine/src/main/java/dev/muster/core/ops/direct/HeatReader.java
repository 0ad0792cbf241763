package dev.muster.core.ops.direct;

import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.geo.Box;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.nearby.heat.HeatStore;
import dev.muster.core.ops.HeatFrame;
import dev.muster.core.ops.HeatLevels;
import dev.muster.core.ops.HeatQueries;
import dev.muster.core.ops.Heatmap;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Adds up the living nodes' finest counts. The nodes' reports say which parents can have a cell to show, so the rest are
 * not read.
 */
final class HeatReader {
    private static final int PARENT_LENGTH = HeatStore.PARENTS.precision();
    private static final int PARENTS_IN_A_FRAME = 128;

    /** The fleet's sum for each of one parent's cells, and whether that has every node's share. */
    private record Parent(Map<String, Long> cells, boolean whole) {}

    private final HeatStore store;
    private final Executor background;
    private final List<NodeId> living;
    private final boolean allCount;
    private final Map<String, Long> reported = new HashMap<>();
    private final Map<String, Long> reportedByParent;
    private final Map<NodeId, Map<String, Long>> sharesByParent = new HashMap<>();

    HeatReader(HeatStore store, FleetReports fleet, Executor background) {
        this.store = store;
        this.background = background;
        living = fleet.memberList().living();
        allCount = fleet.memberList().allHave(Capability.FINE_HEAT);
        fleet.reports().forEach((node, report) -> {
            if (fleet.memberList().isAlive(node)) {
                Map<String, Long> share = new HashMap<>();
                report.cells().forEach((cell, load) -> share.put(cell, load.users()));
                share.forEach((cell, users) -> reported.merge(cell, users, Long::sum));
                sharesByParent.put(node, HeatLevels.sum(share, PARENT_LENGTH));
            }
        });
        reportedByParent = HeatLevels.sum(reported, PARENT_LENGTH);
    }

    /** A summary does not say whose each share is, so it cannot show that one node's is missing. */
    HeatReader(HeatStore store, MemberList members, FleetSummary summary, Executor background) {
        this.store = store;
        this.background = background;
        living = members.living();
        allCount = members.allHave(Capability.FINE_HEAT);
        Optional.ofNullable(summary.brief().load())
                .ifPresent(load -> load.heatmap().loads().forEach((cell, its) -> reported.put(cell, its.users())));
        reportedByParent = HeatLevels.sum(reported, PARENT_LENGTH);
    }

    CompletableFuture<HeatQueries.Cells> cells(Box area, int precision) {
        if (living.isEmpty()) {
            throw new Unavailable("No node is alive, so nobody is counting users.");
        } else if (!allCount) {
            throw new Refusal(Refusal.Code.CONFLICT, "Finer cells need every node to be upgraded.");
        }
        List<String> parents = HeatStore.PARENTS.cellsIn(area).stream()
                .filter(parent -> mostIn(parent) >= Heatmap.MIN_USERS)
                .toList();
        return Futures.each(parents, this::read).thenApplyAsync(read -> clip(read, area, precision), background);
    }

    CompletableFuture<HeatFrame> frame(Instant at) {
        List<String> busiest = reported.keySet().stream()
                .flatMap(HeatReader::parentsOf)
                .distinct()
                .filter(parent -> allCount && mostIn(parent) >= Heatmap.MIN_USERS)
                .sorted(Comparator.comparingLong((String parent) -> -mostIn(parent))
                        .thenComparing(parent -> parent))
                .limit(PARENTS_IN_A_FRAME)
                .toList();
        return Futures.each(busiest, this::read)
                .thenApplyAsync(
                        read -> HeatFrame.of(at, new HeatLevels(reported, joined(read)), !allCount || unread(read) > 0),
                        background);
    }

    private static HeatQueries.Cells clip(List<Parent> parents, Box area, int precision) {
        HeatLevels levels = new HeatLevels(Map.of(), joined(parents));
        Map<String, Long> inArea = new HashMap<>(levels.at(precision));
        inArea.keySet().removeIf(cell -> !Grid.boxOf(cell).intersects(area));
        Map<String, Long> kept = HeatLevels.fullest(inArea, HeatQueries.MAX_CELLS);
        // By whole parents, and not by the area. Otherwise a small enough area would find one person.
        long sparse = levels.usersAt(PARENT_LENGTH) - levels.usersAt(precision);
        return new HeatQueries.Cells(kept, sparse, inArea.size() - kept.size(), parents.size(), unread(parents));
    }

    private static Map<String, Long> joined(List<Parent> parents) {
        Map<String, Long> cells = new HashMap<>();
        parents.forEach(parent -> cells.putAll(parent.cells()));
        return cells;
    }

    private static int unread(List<Parent> parents) {
        return (int) parents.stream().filter(parent -> !parent.whole()).count();
    }

    private CompletableFuture<Parent> read(String parent) {
        return OpsStores.unlessUnavailable(store.read(parent))
                .thenApplyAsync(
                        answer -> answer.map(byNode -> sum(parent, byNode)).orElse(new Parent(Map.of(), false)),
                        background);
    }

    /** A node that reports a crowd in the parent, but has written no counts there, leaves the sum short. */
    private Parent sum(String parent, Map<NodeId, Map<String, Long>> byNode) {
        Map<String, Long> sums = new HashMap<>();
        living.forEach(node -> byNode.getOrDefault(node, Map.of())
                .forEach((part, users) -> sums.merge(parent + part, users, Long::sum)));
        boolean whole = sharesByParent.entrySet().stream()
                .allMatch(share -> byNode.containsKey(share.getKey())
                        || share.getValue().getOrDefault(parent, 0L) < Heatmap.MIN_USERS);
        return new Parent(sums, whole);
    }

    /** The most users that a parent can have. A report may count some of them under a shorter geohash. */
    private long mostIn(String parent) {
        return reportedByParent.getOrDefault(parent, 0L)
                + IntStream.range(1, PARENT_LENGTH)
                        .mapToLong(length -> reported.getOrDefault(parent.substring(0, length), 0L))
                        .sum();
    }

    /** The parents that a reported cell stands for. A cell of hundreds of kilometres has too many to read. */
    private static Stream<String> parentsOf(String cell) {
        if (cell.length() >= PARENT_LENGTH) {
            return Stream.of(cell.substring(0, PARENT_LENGTH));
        }
        return cell.length() == PARENT_LENGTH - 1 ? Grid.children(cell).stream() : Stream.empty();
    }
}

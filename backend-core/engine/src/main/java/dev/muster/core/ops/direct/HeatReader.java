package dev.muster.core.ops.direct;

import dev.muster.core.fleet.Capability;
import dev.muster.core.geo.Box;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.nearby.heat.HeatStore;
import dev.muster.core.ops.HeatFrame;
import dev.muster.core.ops.HeatQueries;
import dev.muster.core.ops.Heatmap;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    private final HeatStore store;
    private final Executor background;
    private final List<NodeId> living;
    private final boolean allCount;
    private final Map<String, Long> reported = new HashMap<>();
    private final Map<String, Long> reportedByParent;

    HeatReader(HeatStore store, FleetReports fleet, Executor background) {
        this.store = store;
        this.background = background;
        living = fleet.memberList().living();
        allCount = fleet.memberList().allHave(Capability.FINE_HEAT);
        living.stream()
                .map(fleet.reports()::get)
                .filter(Objects::nonNull)
                .forEach(report ->
                        report.cells().forEach((cell, load) -> reported.merge(cell, load.users(), Long::sum)));
        reportedByParent = HeatFrame.sum(reported, PARENT_LENGTH);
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
        return Futures.each(parents, parent -> OpsStores.unlessUnavailable(read(parent)))
                .thenApplyAsync(answers -> clip(answers, area, precision), background);
    }

    /** A parent that cannot be read, or a fleet that is half upgraded, leaves the frame without its finest cells. */
    CompletableFuture<HeatFrame> frame(Instant at) {
        List<String> busiest = reported.keySet().stream()
                .flatMap(HeatReader::parentsOf)
                .distinct()
                .filter(parent -> allCount && mostIn(parent) >= Heatmap.MIN_USERS)
                .sorted(Comparator.comparingLong((String parent) -> -mostIn(parent))
                        .thenComparing(parent -> parent))
                .limit(PARENTS_IN_A_FRAME)
                .toList();
        return Futures.each(busiest, parent -> OpsStores.unlessUnavailable(read(parent)))
                .thenApplyAsync(
                        answers -> {
                            Map<String, Long> finest = new HashMap<>();
                            answers.stream().flatMap(Optional::stream).forEach(finest::putAll);
                            return HeatFrame.of(at, reported, finest);
                        },
                        background);
    }

    private static HeatQueries.Cells clip(List<Optional<Map<String, Long>>> parents, Box area, int precision) {
        Map<String, Long> inArea = new HashMap<>();
        long sparse = 0;
        for (Map<String, Long> parent :
                parents.stream().flatMap(Optional::stream).toList()) {
            long rest = 0;
            for (Map.Entry<String, Long> cell : HeatFrame.sum(parent, precision).entrySet()) {
                if (cell.getValue() < Heatmap.MIN_USERS) {
                    rest += cell.getValue();
                } else if (Grid.boxOf(cell.getKey()).intersects(area)) {
                    inArea.put(cell.getKey(), cell.getValue());
                }
            }
            // By whole parents, and under the same floor. Otherwise a small enough area would find one person.
            sparse += rest >= Heatmap.MIN_USERS ? rest : 0;
        }
        Map<String, Long> kept = HeatFrame.fullest(inArea, HeatQueries.MAX_CELLS);
        int unread = (int) parents.stream().filter(Optional::isEmpty).count();
        return new HeatQueries.Cells(kept, sparse, inArea.size() - kept.size(), parents.size(), unread);
    }

    /** The fleet's sum for each of a parent's cells, by its whole geohash. */
    private CompletableFuture<Map<String, Long>> read(String parent) {
        return store.read(parent)
                .thenApplyAsync(
                        byNode -> {
                            Map<String, Long> sums = new HashMap<>();
                            living.forEach(node -> byNode.getOrDefault(node, Map.of())
                                    .forEach((part, users) -> sums.merge(parent + part, users, Long::sum)));
                            return sums;
                        },
                        background);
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

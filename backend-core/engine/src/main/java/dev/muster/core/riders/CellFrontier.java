package dev.muster.core.riders;

import dev.muster.core.geo.Distance;
import dev.muster.core.geo.Hexes;
import dev.muster.core.model.Position;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.LongPredicate;

/** The cells that a search has yet to look in, nearest first. */
final class CellFrontier {
    /**
     * How far the search goes at each of {@link IndexedPosition#RESOLUTIONS}. Each but the last covers under a hundred
     * cells.
     */
    private static final List<Double> AS_FAR_AS_METERS = List.of(1_000.0, 3_000.0, 10_000.0, Double.MAX_VALUE);

    /** The radius that one round covers at a resolution, in its cells' own radii. That is about a dozen cells. */
    private static final double REACHES_AT_ONCE = 1.8;

    /** No point of the cell is nearer than {@code meters}. */
    private record Unsearched(long cell, double meters) {}

    private final Position from;
    private final PriorityQueue<Unsearched> unsearched =
            new PriorityQueue<>(Comparator.comparingDouble(Unsearched::meters));
    private final Set<Long> reached = new HashSet<>();
    private final boolean spreads;
    private int level;

    private CellFrontier(Position from, int level, boolean spreads) {
        this.from = from;
        this.level = level;
        this.spreads = spreads;
    }

    /** Spreads from the point's own cell. When it has gone as far as is cheap at one resolution, it starts again at the next. */
    static CellFrontier outward(Position from) {
        return outward(from, 0);
    }

    /** For one round over a whole circle. A finer resolution has more cells to ask for, and a coarser one more riders to pass over. */
    static CellFrontier circle(Position from, double radius) {
        int level = 0;
        while (level + 1 < IndexedPosition.RESOLUTIONS.size()
                && radius > REACHES_AT_ONCE * Hexes.reach(IndexedPosition.RESOLUTIONS.get(level))) {
            level++;
        }
        return outward(from, level);
    }

    /** Only these cells, which are of one resolution. */
    static CellFrontier among(Position from, List<Long> cells) {
        CellFrontier frontier = new CellFrontier(from, AS_FAR_AS_METERS.size() - 1, false);
        cells.forEach(frontier::reach);
        return frontier;
    }

    private static CellFrontier outward(Position from, int level) {
        CellFrontier frontier = new CellFrontier(from, level, true);
        frontier.reach(Hexes.cell(from, IndexedPosition.RESOLUTIONS.get(level)));
        return frontier;
    }

    /** Some more cells of one resolution that pass a test. None once no cell is left within the horizon. */
    List<Long> next(int most, double horizon, LongPredicate test) {
        List<Long> cells = new ArrayList<>();
        while (cells.size() < most
                && !unsearched.isEmpty()
                && unsearched.element().meters() <= horizon) {
            if (unsearched.element().meters() <= AS_FAR_AS_METERS.get(level)) {
                long cell = unsearched.remove().cell();
                if (test.test(cell)) {
                    cells.add(cell);
                }
                if (spreads) {
                    Hexes.around(cell).forEach(this::reach);
                }
            } else if (cells.isEmpty()) {
                unsearched.clear();
                reach(Hexes.cell(from, IndexedPosition.RESOLUTIONS.get(++level)));
            } else {
                break;
            }
        }
        return cells;
    }

    private void reach(long cell) {
        if (reached.add(cell)) {
            unsearched.add(new Unsearched(
                    cell, Distance.meters(from, Hexes.centre(cell)) - Hexes.reach(Hexes.resolution(cell))));
        }
    }
}

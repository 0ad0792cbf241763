package dev.muster.core.ops;

import dev.muster.core.model.SchemaName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some figures over time.
 *
 * @param step 10 s for up to two hours of figures, and otherwise 5 min
 * @param truncated true if the range has more than one answer holds, so that the oldest steps are left out; otherwise null
 */
@SchemaName("FigureHistory")
public record History(
        Duration step, List<Line> lines, @Nullable Boolean truncated) {
    /** A split gives at most this many lines for a figure. The last then stands for all those with lower peaks. */
    public static final int MAX_LINES = 8;

    /**
     * One figure.
     *
     * @param name of the node, shard or client; empty for the whole fleet
     * @param points oldest first. A step in which nothing was measured has none
     */
    @SchemaName("FigureHistoryLine")
    public record Line(Figure figure, String name, List<Point> points) {}

    /** {@code at} is the start of the step. */
    @SchemaName("FigureHistoryPoint")
    public record Point(Instant at, double value) {}
}

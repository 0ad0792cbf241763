package dev.muster.console.screen;

import static java.time.Duration.ofSeconds;

import dev.muster.console.live.Feed;
import dev.muster.console.live.Live;
import dev.muster.console.live.Words;
import dev.muster.core.model.Position;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.RiderQueries;
import dev.muster.maps.Bounds;
import dev.muster.maps.HeatScale;
import dev.muster.maps.Tile;
import java.time.Duration;
import java.util.List;

/** The online riders as H3 hexagons for a map, as fine as its zoom can show. */
public final class RiderHexes {
    public static final HeatScale SCALE = new HeatScale(Heatmap.MIN_USERS, 5_000, "Riders in an H3 cell");

    private static final Duration EVERY = ofSeconds(3);
    private static final double FINEST_WIDTH_DEGREES = 0.025;
    private static final double SMALLEST_PIXELS = 9;

    private final Live live;
    private final Feed<RiderQueries.Hexagons> feed;
    private int resolution;

    public RiderHexes(Live live) {
        this.live = live;
        feed = new Feed<>(live.loop(), EVERY);
    }

    public Feed<RiderQueries.Hexagons> feed() {
        return feed;
    }

    /** Those that have been read. If this zoom needs others, they are asked for. */
    public List<Tile> tiles(double pixelsPerDegree) {
        int wanted = RiderQueries.FINEST;
        for (double pixels = FINEST_WIDTH_DEGREES * pixelsPerDegree;
                wanted > 1 && pixels < SMALLEST_PIXELS;
                pixels *= Math.sqrt(7)) {
            wanted--;
        }
        if (wanted != resolution) {
            int asked = wanted;
            resolution = asked;
            feed.follow(() -> live.inspector().riders().hexagons(asked));
        }
        return hexagons().stream().map(RiderHexes::tile).toList();
    }

    /** Asks no more until tiles are wanted again. */
    public void rest() {
        resolution = 0;
        feed.clear();
    }

    /** Fullest first. */
    public List<RiderQueries.Hexagon> hexagons() {
        return feed.value().map(RiderQueries.Hexagons::hexagons).orElse(List.of());
    }

    public static String describe(Tile tile) {
        return Words.count(Math.round(tile.value()), "rider")
                + (tile.diffuse() ? " scattered over " : " in ")
                + tile.name();
    }

    public static Bounds point(Position position) {
        return Bounds.point(position.latitude(), position.longitude());
    }

    public static Tile tile(RiderQueries.Hexagon hexagon) {
        return Tile.polygon(
                hexagon.cell(),
                hexagon.outline().stream().map(RiderHexes::point).toList(),
                (double) hexagon.riders(),
                hexagon.diffuse());
    }
}

package dev.muster.console.screen;

import static java.time.Duration.ofSeconds;

import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.text.Formats;
import dev.muster.core.model.Position;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.RiderQueries;
import dev.muster.maps.Bounds;
import dev.muster.maps.HeatScale;
import dev.muster.maps.HeatShape;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Polls the online riders as H3 hexagons, at the finest resolution that is visible at the map's zoom. */
public final class RiderHexagons {
    public static final HeatScale SCALE = new HeatScale(Heatmap.MIN_USERS, 5_000, "Riders in an H3 cell");

    private static final Duration POLL_INTERVAL = ofSeconds(3);
    private static final double FINEST_WIDTH_DEGREES = 0.025;
    private static final double MIN_HEXAGON_PIXELS = 9;

    private final SharedFeeds sharedFeeds;
    private final Feed<RiderQueries.Hexagons> feed;
    private int resolution;

    public RiderHexagons(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        feed = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
    }

    public Feed<RiderQueries.Hexagons> feed() {
        return feed;
    }

    /** Returns the hexagons last read. If this zoom needs another resolution, starts polling for that instead. */
    public List<HeatShape> shapes(double pixelsPerDegree) {
        int wanted = RiderQueries.FINEST;
        for (double pixels = FINEST_WIDTH_DEGREES * pixelsPerDegree;
                wanted > 1 && pixels < MIN_HEXAGON_PIXELS;
                pixels *= Math.sqrt(7)) {
            wanted--;
        }
        if (wanted != resolution) {
            int asked = wanted;
            resolution = asked;
            feed.setQuery(() -> sharedFeeds.inspector().riders().hexagons(asked));
        }
        return hexagons().stream().map(RiderHexagons::shape).toList();
    }

    /** Stops polling until {@link #shapes} is next called. */
    public void stop() {
        resolution = 0;
        feed.clear();
    }

    /** Returns the hexagons that are drawn, those with the most riders first. */
    public List<RiderQueries.Hexagon> hexagons() {
        return all().filter(hexagon -> !hexagon.diffuse()).toList();
    }

    /** Says what is too sparse to draw. It is a lower bound, because the most scattered riders are not reported at all. */
    public String legendNote() {
        long sparse = all().filter(RiderQueries.Hexagon::diffuse)
                .mapToLong(RiderQueries.Hexagon::riders)
                .sum();
        return sparse == 0
                ? "Hexagons of under " + Heatmap.MIN_USERS + " riders are not drawn."
                : "Not drawn: at least " + Formats.count(sparse, "rider") + " in hexagons of under " + Heatmap.MIN_USERS
                        + ".";
    }

    private Stream<RiderQueries.Hexagon> all() {
        return feed.value().stream().flatMap(read -> read.hexagons().stream());
    }

    public static String describe(HeatShape shape) {
        return Formats.count(Math.round(shape.value()), "rider") + "\nH3 cell " + shape.name();
    }

    public static Bounds point(Position position) {
        return Bounds.point(position.latitude(), position.longitude());
    }

    public static HeatShape shape(RiderQueries.Hexagon hexagon) {
        return HeatShape.polygon(
                hexagon.cell(),
                hexagon.outline().stream().map(RiderHexagons::point).toList(),
                (double) hexagon.riders());
    }
}

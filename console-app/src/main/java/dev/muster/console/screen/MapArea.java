package dev.muster.console.screen;

import dev.muster.core.geo.Box;
import dev.muster.maps.Bounds;
import dev.muster.maps.MapView;
import javafx.animation.PauseTransition;
import javafx.util.Duration;

/** What a map has in view, and its zoom. */
public record MapArea(Bounds bounds, double pixelsPerDegree) {
    private static final Duration SETTLED_AFTER = Duration.millis(120);

    public static MapArea of(MapView map) {
        return new MapArea(
                map.viewBoundsProperty().get(), map.pixelsPerDegreeProperty().get());
    }

    /** Runs a step when a map comes to rest, and when it is first drawn. A step in each frame would slow a drag. */
    public static void onSettled(MapView map, Runnable step) {
        PauseTransition settling = new PauseTransition(SETTLED_AFTER);
        settling.setOnFinished(event -> step.run());
        map.viewBoundsProperty().addListener((bounds, before, latest) -> settling.playFromStart());
        map.pixelsPerDegreeProperty().addListener((zoom, before, latest) -> {
            if (before.doubleValue() == 0) {
                settling.playFrom(SETTLED_AFTER.subtract(Duration.ONE));
            }
        });
    }

    public int precision() {
        return UserHeatmap.precisionFor(pixelsPerDegree);
    }

    /** Returns the bounds with this share of their size added on each side, as far as the world goes. */
    public Bounds widened(double share) {
        double tall = (bounds.north() - bounds.south()) * share;
        double wide = (bounds.east() - bounds.west()) * share;
        return new Bounds(
                Math.max(-90, bounds.south() - tall),
                Math.max(-180, bounds.west() - wide),
                Math.min(90, bounds.north() + tall),
                Math.min(180, bounds.east() + wide));
    }

    static Box box(Bounds bounds) {
        return new Box(bounds.west(), bounds.south(), bounds.east(), bounds.north());
    }
}

package dev.muster.maps;

import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Where a map is looking, and where it is going. Times are in nanoseconds, from any origin. */
final class Camera {
    /** A zoom is taken to be over when the scale has not changed for this long. */
    private static final long SETTLE_NANOS = 120_000_000;

    /** The area to keep in view when the map is resized. It is null once the user has panned or zoomed. */
    private @Nullable Bounds boundsToFit = Bounds.INHABITED;

    private @Nullable Viewport view;
    private @Nullable Bounds destination;
    private @Nullable Flight flight;
    private long departedAt;
    private double lastScale;
    private long zoomingUntil;
    private boolean zooming;

    void show(Bounds bounds) {
        boundsToFit = bounds;
        destination = null;
        flight = null;
    }

    /** The flight starts with the next frame, which may be the map's first. */
    void flyTo(Bounds bounds) {
        destination = bounds;
    }

    /** Applies the user's own move, which ends any flight. Before the first frame it does nothing. */
    void move(UnaryOperator<Viewport> how) {
        if (view != null) {
            view = how.apply(view);
            boundsToFit = null;
            destination = null;
            flight = null;
        }
    }

    Optional<Viewport> view() {
        return Optional.ofNullable(view);
    }

    /** Whether it is flying, or has only just changed its scale. While it is, the map needs further frames. */
    boolean isZooming() {
        return zooming;
    }

    /** Returns the view for a frame. */
    Viewport advance(double width, double height, long now) {
        if (flight == null || view == null) {
            view = boundsToFit != null || view == null
                    ? fitting(boundsToFit == null ? Bounds.INHABITED : boundsToFit, width, height)
                    : view.resized(width, height);
        }
        if (destination != null) {
            flight = new Flight(view, fitting(destination, width, height));
            departedAt = now;
            boundsToFit = destination;
            destination = null;
        }
        if (flight != null) {
            double share = (now - departedAt) / 1e9 / flight.seconds();
            view = share < 1 || boundsToFit == null
                    ? flight.at(share).resized(width, height)
                    : fitting(boundsToFit, width, height);
            flight = share < 1 ? flight : null;
        }
        // A jump to some bounds is not a gesture that may go on, so its sharp tiles are wanted at once.
        boolean gesture = boundsToFit == null && view.metersPerPixel() != lastScale;
        zoomingUntil = gesture ? now + SETTLE_NANOS : zoomingUntil;
        zooming = flight != null || gesture || (zooming && boundsToFit == null && now - zoomingUntil < 0);
        lastScale = view.metersPerPixel();
        return view;
    }

    private static Viewport fitting(Bounds bounds, double width, double height) {
        return Viewport.fitting(Mercator.project(bounds), width, height);
    }
}

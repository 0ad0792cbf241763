package dev.muster.maps;

/**
 * The path between two views that zooms out as far as the distance needs and back in, at a steady apparent speed (van Wijk
 * and Nuij, "Smooth and efficient zooming and panning", 2003).
 */
final class Flight {
    private static final double CURVATURE = Math.sqrt(2);
    private static final double SHORTEST_SECONDS = 0.4;
    private static final double LONGEST_SECONDS = 2.2;
    private static final double SECONDS_PER_LENGTH = 0.35;

    private final Viewport from;
    private final Viewport to;
    private final double distance;
    private final double startAngle;
    private final double length;

    Flight(Viewport from, Viewport to) {
        this.from = from;
        this.to = to;
        double startWidth = from.metersPerPixel() * to.width();
        double endWidth = to.metersPerPixel() * to.width();
        // The formulas divide by the distance, so a pure zoom is given one too small to see.
        distance = Math.max(Math.hypot(to.x() - from.x(), to.y() - from.y()), Math.max(startWidth, endWidth) / 10_000);
        double widths = endWidth * endWidth - startWidth * startWidth;
        startAngle = -asinh((widths + 4 * distance * distance) / (4 * startWidth * distance));
        length = (-asinh((widths - 4 * distance * distance) / (4 * endWidth * distance)) - startAngle) / CURVATURE;
    }

    double seconds() {
        return Math.max(SHORTEST_SECONDS, Math.min(LONGEST_SECONDS, length * SECONDS_PER_LENGTH));
    }

    /** Returns the view after a share of the flight's time, from 0 to 1. It starts and ends gently. */
    Viewport at(double share) {
        if (share >= 1) {
            return to;
        }
        double travelled = CURVATURE * length * share * share * (3 - 2 * share);
        double angle = startAngle + travelled;
        double way = from.metersPerPixel() * to.width() / (2 * distance) * Math.sinh(travelled) / Math.cosh(angle);
        return new Viewport(
                        from.x() + (to.x() - from.x()) * way,
                        from.y() + (to.y() - from.y()) * way,
                        from.metersPerPixel() * Math.cosh(startAngle) / Math.cosh(angle),
                        to.width(),
                        to.height())
                .clamped();
    }

    private static double asinh(double value) {
        return Math.copySign(Math.log(Math.abs(value) + Math.hypot(value, 1)), value);
    }
}

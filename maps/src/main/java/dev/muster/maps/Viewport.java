package dev.muster.maps;

import java.awt.Rectangle;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;

/** The part of the projected world that a view shows: its centre in metres, its scale, and its size in pixels. */
record Viewport(double x, double y, double metersPerPixel, double width, double height) {
    private static final double MIN_METERS_PER_PIXEL = 0.75;

    static Viewport fitting(Envelope box, double width, double height) {
        return new Viewport(
                        box.centre().x,
                        box.centre().y,
                        Math.max(box.getWidth() / width, box.getHeight() / height),
                        width,
                        height)
                .clamped();
    }

    Viewport resized(double newWidth, double newHeight) {
        return new Viewport(x, y, metersPerPixel, newWidth, newHeight).clamped();
    }

    /** Returns the view after the map is dragged by this many pixels. */
    Viewport panned(double right, double down) {
        return new Viewport(x - right * metersPerPixel, y + down * metersPerPixel, metersPerPixel, width, height)
                .clamped();
    }

    /** Returns the view after a zoom that keeps the point under the given pixel in place. */
    Viewport zoomed(double factor, double atX, double atY) {
        double scale = clampScale(metersPerPixel / factor);
        double shrunk = metersPerPixel - scale;
        return new Viewport(x + (atX - width / 2) * shrunk, y - (atY - height / 2) * shrunk, scale, width, height)
                .clamped();
    }

    /** Returns the view with {@code margin} more pixels on each side, even past the edge of the world. */
    Viewport widened(double margin) {
        return new Viewport(x, y, metersPerPixel, width + 2 * margin, height + 2 * margin);
    }

    /** Whether this view contains all of the other, at the same scale. */
    boolean covers(Viewport other) {
        return metersPerPixel == other.metersPerPixel && envelope().covers(other.envelope());
    }

    /** Returns the same area, with this many pixels in place of each one. */
    Viewport atDensity(double density) {
        return new Viewport(x, y, metersPerPixel / density, width * density, height * density);
    }

    /** Returns a projected box in whole pixels, such that neighbours meet exactly. */
    Rectangle pixels(Envelope box) {
        int left = (int) Math.floor(pixelX(box.getMinX()) + 0.5);
        int top = (int) Math.floor(pixelY(box.getMaxY()) + 0.5);
        return new Rectangle(
                left,
                top,
                (int) Math.floor(pixelX(box.getMaxX()) + 0.5) - left,
                (int) Math.floor(pixelY(box.getMinY()) + 0.5) - top);
    }

    double pixelX(double meters) {
        return width / 2 + (meters - x) / metersPerPixel;
    }

    double pixelY(double meters) {
        return height / 2 - (meters - y) / metersPerPixel;
    }

    Envelope at(double pixelX, double pixelY) {
        return new Envelope(
                new Coordinate(x + (pixelX - width / 2) * metersPerPixel, y - (pixelY - height / 2) * metersPerPixel));
    }

    double pixelsPerDegree() {
        return Mercator.EDGE / 180 / metersPerPixel;
    }

    Envelope envelope() {
        double across = width / 2 * metersPerPixel;
        double up = height / 2 * metersPerPixel;
        return new Envelope(x - across, x + across, y - up, y + up);
    }

    /** Returns the nearest view that is neither wider than the world nor past its edge. */
    Viewport clamped() {
        double scale = clampScale(metersPerPixel);
        return new Viewport(
                clampCentre(x, width / 2 * scale), clampCentre(y, height / 2 * scale), scale, width, height);
    }

    private double clampScale(double scale) {
        return Math.max(MIN_METERS_PER_PIXEL, Math.min(scale, 2 * Mercator.EDGE / width));
    }

    private static double clampCentre(double middle, double reach) {
        double limit = Math.max(0, Mercator.EDGE - reach);
        return Math.max(-limit, Math.min(limit, middle));
    }
}

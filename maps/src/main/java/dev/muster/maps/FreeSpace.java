package dev.muster.maps;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javafx.geometry.Point2D;
import javafx.geometry.Rectangle2D;

/** The parts of a view, in pixels, that no control, marker or label has taken yet. */
final class FreeSpace {
    private static final int MAX_RINGS = 5;

    private final Rectangle2D frame;
    private final List<Rectangle2D> taken;

    FreeSpace(double width, double height, List<Rectangle2D> covered) {
        frame = new Rectangle2D(0, 0, width, height);
        taken = new ArrayList<>(covered);
    }

    boolean isInView(Point2D point) {
        return frame.contains(point);
    }

    /** Whether a box is inside the view, and {@code clearance} away from all that is taken. */
    boolean isFree(Rectangle2D box, double clearance) {
        if (!frame.contains(box)) {
            return false;
        }
        for (Rectangle2D other : taken) {
            if (other.intersects(
                    box.getMinX() - clearance,
                    box.getMinY() - clearance,
                    box.getWidth() + 2 * clearance,
                    box.getHeight() + 2 * clearance)) {
                return false;
            }
        }
        return true;
    }

    /** Takes the boxes, if all of them are free. */
    boolean take(List<Rectangle2D> boxes, double clearance) {
        return boxes.stream().allMatch(box -> isFree(box, clearance)) && taken.addAll(boxes);
    }

    /** Takes a box, free or not. */
    void reserve(Rectangle2D box) {
        taken.add(box);
    }

    /** Takes a square at a point, or else on the nearest ring around it that has room. Returns the square's centre. */
    Optional<Point2D> takeNear(Point2D point, double side) {
        for (int ring = 0; ring <= MAX_RINGS && isInView(point); ring++) {
            int places = Math.max(1, 12 * ring);
            for (int place = 0; place < places; place++) {
                double angle = 2 * Math.PI * place / places;
                Point2D at = point.add(ring * (side + 4) * Math.sin(angle), -ring * (side + 4) * Math.cos(angle));
                if (take(List.of(around(at.getX(), at.getY(), side, side)), 0)) {
                    return Optional.of(at);
                }
            }
        }
        return Optional.empty();
    }

    static Rectangle2D around(double x, double y, double width, double height) {
        return new Rectangle2D(x - width / 2, y - height / 2, width, height);
    }
}

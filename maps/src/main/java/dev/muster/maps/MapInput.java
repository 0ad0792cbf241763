package dev.muster.maps;

import static java.util.Objects.requireNonNullElse;

import javafx.geometry.Point2D;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import org.jspecify.annotations.Nullable;

/** Turns the mouse, the touchpad and the keys into a map's moves. */
final class MapInput {
    private static final double KEY_PAN_PIXELS = 80;
    private static final double SCROLL_PIXELS_PER_DOUBLING = 80;

    private final MapView map;
    private @Nullable Point2D draggedFrom;

    private MapInput(MapView map) {
        this.map = map;
    }

    static void install(MapView map) {
        MapInput input = new MapInput(map);
        map.setOnMouseMoved(event -> map.movePointer(point(event)));
        map.setOnMouseExited(event -> map.movePointer(null));
        map.setOnMousePressed(event -> {
            map.requestFocus();
            input.draggedFrom = point(event);
        });
        map.setOnMouseDragged(input::drag);
        map.setOnMouseClicked(event -> {
            if (event.getClickCount() == 2) {
                map.zoom(4, event.getX(), event.getY());
            } else if (event.isStillSincePress()) {
                map.pick(event.getX(), event.getY());
            }
        });
        map.setOnScroll(event ->
                map.zoom(Math.pow(2, event.getDeltaY() / SCROLL_PIXELS_PER_DOUBLING), event.getX(), event.getY()));
        map.setOnZoom(event -> map.zoom(event.getZoomFactor(), event.getX(), event.getY()));
        map.setOnKeyPressed(input::press);
    }

    private void drag(MouseEvent event) {
        Point2D to = point(event);
        Point2D by = to.subtract(requireNonNullElse(draggedFrom, to));
        draggedFrom = to;
        map.pan(by.getX(), by.getY());
        map.movePointer(to);
    }

    private void press(KeyEvent event) {
        switch (event.getCode()) {
            case LEFT -> map.pan(KEY_PAN_PIXELS, 0);
            case RIGHT -> map.pan(-KEY_PAN_PIXELS, 0);
            case UP -> map.pan(0, KEY_PAN_PIXELS);
            case DOWN -> map.pan(0, -KEY_PAN_PIXELS);
            case PLUS, EQUALS, ADD -> map.zoom(2);
            case MINUS, SUBTRACT -> map.zoom(0.5);
            case ENTER -> map.pick(map.getWidth() / 2, map.getHeight() / 2);
            case HOME -> map.flyTo(Bounds.INHABITED);
            default -> {
                return;
            }
        }
        event.consume();
    }

    private static Point2D point(MouseEvent event) {
        return new Point2D(event.getX(), event.getY());
    }
}

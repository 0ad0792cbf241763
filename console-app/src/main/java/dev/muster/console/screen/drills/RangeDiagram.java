package dev.muster.console.screen.drills;

import dev.muster.console.widget.Widgets;
import dev.muster.core.drills.ManualPhone;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javafx.geometry.Point2D;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.Pane;
import javafx.scene.shape.Circle;
import javafx.scene.shape.Rectangle;
import org.jspecify.annotations.Nullable;

/**
 * Draws each simulated phone inside a circle of its nearby radius. The user moves a phone by dragging it, or with the
 * arrow keys.
 */
final class RangeDiagram extends Pane {
    /** The diagram's width, in nearby radii. */
    private static final double RADII_ACROSS = 3;

    private static final double KEY_STEPS_PER_RADIUS = 10;

    private record PhoneMarker(ManualPhone phone, Circle range, Label handle) {}

    private final List<PhoneMarker> markers = new ArrayList<>();
    private @Nullable PhoneMarker dragged;

    RangeDiagram(List<ManualPhone> phones) {
        Widgets.growing(this);
        for (ManualPhone phone : phones) {
            Label handle = Widgets.withId(
                    phone.display().user() + "-marker",
                    Widgets.text(
                            phone.display().user().value().replace("-phone", ""),
                            Css.PHONE_MARKER,
                            Css.series(markers.size())));
            PhoneMarker marker = new PhoneMarker(
                    phone, Css.styled(new Circle(), Css.PHONE_RANGE, Css.series(markers.size())), handle);
            marker.range().setManaged(false);
            handle.setGraphic(Icon.PHONE.node());
            handle.setFocusTraversable(true);
            handle.setOnMouseDragged(event -> {
                dragged = marker;
                place(marker, sceneToLocal(event.getSceneX(), event.getSceneY()));
            });
            handle.setOnMouseReleased(event -> {
                handle.requestFocus();
                if (dragged != null) {
                    move(marker, marker.range().getCenterX(), marker.range().getCenterY());
                }
                dragged = null;
            });
            handle.setOnKeyPressed(event -> nudge(marker, event));
            markers.add(marker);
            getChildren().add(0, marker.range());
            getChildren().add(handle);
        }
    }

    @Override
    protected void layoutChildren() {
        setClip(new Rectangle(getWidth(), getHeight()));
        for (PhoneMarker marker : markers) {
            ManualPhone.Display display = marker.phone().display();
            marker.range().setRadius(getWidth() / RADII_ACROSS);
            marker.handle().autosize();
            if (!marker.equals(dragged)) {
                place(
                        marker,
                        new Point2D(
                                getWidth() / 2 + display.east() * pixelsPerMeter(marker),
                                getHeight() / 2 - display.north() * pixelsPerMeter(marker)));
            }
        }
    }

    private void nudge(PhoneMarker marker, KeyEvent event) {
        Point2D by = Map.of(
                        KeyCode.LEFT,
                        new Point2D(-1, 0),
                        KeyCode.RIGHT,
                        new Point2D(1, 0),
                        KeyCode.UP,
                        new Point2D(0, -1),
                        KeyCode.DOWN,
                        new Point2D(0, 1))
                .get(event.getCode());
        if (by != null) {
            place(
                    marker,
                    by.multiply(marker.range().getRadius() / KEY_STEPS_PER_RADIUS)
                            .add(marker.range().getCenterX(), marker.range().getCenterY()));
            move(marker, marker.range().getCenterX(), marker.range().getCenterY());
            event.consume();
        }
    }

    private void move(PhoneMarker marker, double x, double y) {
        marker.phone()
                .moveTo((x - getWidth() / 2) / pixelsPerMeter(marker), (getHeight() / 2 - y) / pixelsPerMeter(marker));
    }

    private void place(PhoneMarker marker, Point2D at) {
        Label handle = marker.handle();
        double x = Math.max(handle.getWidth() / 2, Math.min(getWidth() - handle.getWidth() / 2, at.getX()));
        double y = Math.max(handle.getHeight() / 2, Math.min(getHeight() - handle.getHeight() / 2, at.getY()));
        marker.range().setCenterX(x);
        marker.range().setCenterY(y);
        handle.setTranslateX(Math.rint(x - handle.getWidth() / 2));
        handle.setTranslateY(Math.rint(y - handle.getHeight() / 2));
    }

    private double pixelsPerMeter(PhoneMarker marker) {
        return getWidth() / RADII_ACROSS / marker.phone().radius();
    }
}

package dev.muster.console.screen.drills;

import dev.muster.console.widget.Parts;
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

/** Where the phones are, each inside the circle that it sees. A phone is dragged, or moved with the arrow keys. */
final class Ground extends Pane {
    /** How many times a phone's reach fits across. */
    private static final double REACHES_ACROSS = 3;

    private static final double STEPS_IN_A_REACH = 10;

    private record Pin(ManualPhone phone, Circle reach, Label handle) {}

    private final List<Pin> pins = new ArrayList<>();
    private @Nullable Pin dragged;

    Ground(List<ManualPhone> phones) {
        Parts.growing(this);
        for (ManualPhone phone : phones) {
            Label handle = Parts.named(
                    phone.display().user() + "-pin",
                    Parts.text(phone.display().user().value().replace("-phone", ""), Css.PIN, Css.series(pins.size())));
            Pin pin = new Pin(phone, Css.styled(new Circle(), Css.REACH, Css.series(pins.size())), handle);
            pin.reach().setManaged(false);
            handle.setGraphic(Icon.PHONE.node());
            handle.setFocusTraversable(true);
            handle.setOnMouseDragged(event -> {
                dragged = pin;
                place(pin, sceneToLocal(event.getSceneX(), event.getSceneY()));
            });
            handle.setOnMouseReleased(event -> {
                handle.requestFocus();
                if (dragged != null) {
                    move(pin, pin.reach().getCenterX(), pin.reach().getCenterY());
                }
                dragged = null;
            });
            handle.setOnKeyPressed(event -> nudge(pin, event));
            pins.add(pin);
            getChildren().add(0, pin.reach());
            getChildren().add(handle);
        }
    }

    @Override
    protected void layoutChildren() {
        setClip(new Rectangle(getWidth(), getHeight()));
        for (Pin pin : pins) {
            ManualPhone.Display display = pin.phone().display();
            pin.reach().setRadius(getWidth() / REACHES_ACROSS);
            pin.handle().autosize();
            if (!pin.equals(dragged)) {
                place(
                        pin,
                        new Point2D(
                                getWidth() / 2 + display.east() * scale(pin),
                                getHeight() / 2 - display.north() * scale(pin)));
            }
        }
    }

    private void nudge(Pin pin, KeyEvent event) {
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
                    pin,
                    by.multiply(pin.reach().getRadius() / STEPS_IN_A_REACH)
                            .add(pin.reach().getCenterX(), pin.reach().getCenterY()));
            move(pin, pin.reach().getCenterX(), pin.reach().getCenterY());
            event.consume();
        }
    }

    private void move(Pin pin, double x, double y) {
        pin.phone().moveTo((x - getWidth() / 2) / scale(pin), (getHeight() / 2 - y) / scale(pin));
    }

    private void place(Pin pin, Point2D at) {
        Label handle = pin.handle();
        double x = Math.max(handle.getWidth() / 2, Math.min(getWidth() - handle.getWidth() / 2, at.getX()));
        double y = Math.max(handle.getHeight() / 2, Math.min(getHeight() - handle.getHeight() / 2, at.getY()));
        pin.reach().setCenterX(x);
        pin.reach().setCenterY(y);
        handle.setTranslateX(Math.rint(x - handle.getWidth() / 2));
        handle.setTranslateY(Math.rint(y - handle.getHeight() / 2));
    }

    /** Pixels in a metre. */
    private double scale(Pin pin) {
        return getWidth() / REACHES_ACROSS / pin.phone().radius();
    }
}

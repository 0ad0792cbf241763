package dev.muster.console.screen.drills;

import dev.muster.console.screen.UserHeatmap;
import dev.muster.console.widget.Widgets;
import dev.muster.core.drills.ManualPhone;
import dev.muster.core.model.Position;
import dev.muster.maps.Basemap;
import dev.muster.maps.Bounds;
import dev.muster.maps.MapView;
import dev.muster.styles.Css;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javafx.geometry.Point2D;
import javafx.scene.Cursor;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.shape.Circle;
import javafx.scene.shape.Rectangle;
import org.jspecify.annotations.Nullable;

/**
 * A phone's small map: itself inside its nearby radius, and the friends whom it has been told are near. The user moves the
 * phone by dragging its dot, or with the arrow keys.
 */
final class PhoneMap extends Pane {
    /** How far the map reaches east and west of its centre, in nearby radii. It is far enough to walk out of range. */
    private static final double REACH_RADII = 1.05;

    private static final double OWN_PIXELS = 18;
    private static final double FRIEND_PIXELS = 13;
    private static final double KEY_STEP_PIXELS = 12;
    private static final Map<KeyCode, Point2D> ARROWS = Map.of(
            KeyCode.LEFT, new Point2D(-1, 0),
            KeyCode.RIGHT, new Point2D(1, 0),
            KeyCode.UP, new Point2D(0, -1),
            KeyCode.DOWN, new Point2D(0, 1));

    private final ManualPhone phone;
    private final MapView map;
    private final Circle range;
    private final Region own;
    private final List<Region> friends = new ArrayList<>();
    private @Nullable Point2D draggedTo;

    PhoneMap(ManualPhone phone, CompletableFuture<Basemap> basemap, PhoneColours colours) {
        this.phone = phone;
        map = new MapView(basemap, UserHeatmap.SCALE);
        map.setMouseTransparent(true);
        map.setFocusTraversable(false);
        Bounds reach = around(ManualPhone.MIDPOINT, REACH_RADII * phone.radius());
        double sliver = (reach.north() - reach.south()) / 20;
        map.show(new Bounds(reach.latitude() - sliver, reach.west(), reach.latitude() + sliver, reach.east()));
        map.viewBoundsProperty().addListener(changed -> requestLayout());
        range = Css.styled(new Circle(), Css.PHONE_RANGE, colours.own());
        range.setManaged(false);
        getChildren().addAll(map, range);
        for (int index = 0; index < phone.display().friends().size(); index++) {
            friends.add(Css.styled(new Region(), Css.PHONE_MARKER, colours.ofFriend(index)));
        }
        own = Widgets.withId(
                phone.display().user() + "-marker", Css.styled(new Region(), Css.PHONE_MARKER, colours.own()));
        getChildren().addAll(friends);
        getChildren().add(own);
        installInputHandlers();
        Rectangle frame = new Rectangle();
        frame.widthProperty().bind(widthProperty());
        frame.heightProperty().bind(heightProperty());
        setClip(frame);
    }

    @Override
    protected void layoutChildren() {
        map.resizeRelocate(0, 0, getWidth(), getHeight());
        ManualPhone.Display display = phone.display();
        Point2D centre = draggedTo != null ? draggedTo : pixelOf(display.position());
        Bounds inRange = around(display.position(), phone.radius());
        range.setCenterX(centre.getX());
        range.setCenterY(centre.getY());
        range.setRadius((inRange.east() - inRange.west())
                / 2
                * map.pixelsPerDegreeProperty().get());
        place(own, centre, OWN_PIXELS);
        for (int index = 0; index < friends.size(); index++) {
            Position position = display.friends().get(index).position();
            friends.get(index).setVisible(position != null);
            if (position != null) {
                place(friends.get(index), pixelOf(position), FRIEND_PIXELS);
            }
        }
    }

    private void installInputHandlers() {
        own.setFocusTraversable(true);
        own.setCursor(Cursor.OPEN_HAND);
        own.setAccessibleText("This phone's position");
        Tooltip.install(own, new Tooltip("Drag to move this phone. It sees the friends who are inside its circle."));
        own.setOnMouseDragged(event -> {
            draggedTo = inside(sceneToLocal(event.getSceneX(), event.getSceneY()));
            requestLayout();
        });
        own.setOnMouseReleased(event -> {
            own.requestFocus();
            if (draggedTo != null) {
                moveTo(draggedTo);
            }
            draggedTo = null;
        });
        own.setOnKeyPressed(this::nudge);
    }

    private void nudge(KeyEvent event) {
        Point2D by = ARROWS.get(event.getCode());
        if (by != null) {
            moveTo(inside(pixelOf(phone.display().position()).add(by.multiply(KEY_STEP_PIXELS))));
            event.consume();
        }
    }

    private void moveTo(Point2D pixel) {
        Bounds view = map.viewBoundsProperty().get();
        if (map.pixelsPerDegreeProperty().get() > 0) {
            phone.moveTo(new Position(
                    view.north() - pixel.getY() / getHeight() * (view.north() - view.south()),
                    view.west() + pixel.getX() / getWidth() * (view.east() - view.west())));
        }
    }

    /** Across a city, the projection is as good as linear. */
    private Point2D pixelOf(Position position) {
        Bounds view = map.viewBoundsProperty().get();
        return new Point2D(
                (position.longitude() - view.west()) / (view.east() - view.west()) * getWidth(),
                (view.north() - position.latitude()) / (view.north() - view.south()) * getHeight());
    }

    private Point2D inside(Point2D pixel) {
        return new Point2D(
                Math.max(OWN_PIXELS / 2, Math.min(getWidth() - OWN_PIXELS / 2, pixel.getX())),
                Math.max(OWN_PIXELS / 2, Math.min(getHeight() - OWN_PIXELS / 2, pixel.getY())));
    }

    private static void place(Region dot, Point2D at, double size) {
        dot.resizeRelocate(Math.rint(at.getX() - size / 2), Math.rint(at.getY() - size / 2), size, size);
    }

    private static Bounds around(Position centre, double meters) {
        return Bounds.around(centre.latitude(), centre.longitude(), meters / 1_000);
    }
}

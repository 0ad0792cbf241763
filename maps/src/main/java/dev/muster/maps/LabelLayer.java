package dev.muster.maps;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.DoubleStream;
import javafx.geometry.Point2D;
import javafx.geometry.Rectangle2D;
import javafx.scene.Group;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/** Places markers, badges, zones' labels and names over a map, in that order, so that none touches another or a control. */
final class LabelLayer extends Group {
    private static final int MAX_BADGES = 40;
    private static final int MAX_ZONE_LABELS = 60;
    private static final double SMALLEST_LABELLED_ZONE_PIXELS = 32;
    private static final int ALWAYS_NAMED = 4;
    private static final int MAX_KEPT_NODES = 400;

    /** Making and first drawing a label is slow, so a frame takes only a few new ones, unless the view is still. */
    private static final int NEW_LABELS_WHILE_MOVING = 4;

    private static final int NEW_LABELS_WHILE_STILL = 32;

    private static final double PIXELS_PER_LABEL = 14_000;
    private static final double BADGE_MARGIN = 8;
    private static final double DOT_PIXELS = 6;

    /** A dot at the true place of something, with a line to its label if that had to move away. */
    record Anchor(Point2D at, Point2D label, boolean strong) {}

    private final Map<MapLabel, LabelNode> nodes = new HashMap<>();
    private final List<Anchor> anchors = new ArrayList<>();
    private Set<MapLabel> shown = new HashSet<>();
    private MapColors colors = new MapColors(Map.of());
    private @Nullable Viewport lastView;
    private int newLabelsLeft;
    private boolean complete;

    LabelLayer() {
        setId("map-labels");
        setManaged(false);
        setAutoSizeChildren(false);
        setMouseTransparent(true);
    }

    /** Returns the dots and lines that belong under the labels. */
    List<Anchor> place(MapContent content, List<MapLabel> names, Viewport view, List<Rectangle2D> covered) {
        if (!content.colors().equals(colors)) {
            colors = content.colors();
            nodes.clear();
            getChildren().clear();
        }
        Set<MapLabel> before = shown;
        shown = new HashSet<>();
        anchors.clear();
        newLabelsLeft = view.equals(lastView) ? NEW_LABELS_WHILE_STILL : NEW_LABELS_WHILE_MOVING;
        lastView = view;
        complete = true;
        FreeSpace space = new FreeSpace(view.width(), view.height(), covered);
        content.markers().forEach(marker -> placeMarker(marker, view, space));
        content.outlines().stream()
                .filter(outline -> !outline.label().isEmpty())
                .filter(outline -> Mercator.project(outline.bounds()).intersects(view.envelope()))
                .limit(MAX_BADGES)
                .forEach(outline -> placeBadge(outline, view, space));
        content.zones().stream()
                .filter(zone -> zone.projected().getEnvelopeInternal().intersects(view.envelope()))
                .filter(zone -> zone.projected().getEnvelopeInternal().maxExtent()
                        >= SMALLEST_LABELLED_ZONE_PIXELS * view.metersPerPixel())
                .limit(MAX_ZONE_LABELS)
                .forEach(zone -> placeZone(zone, view, space));
        FreeSpace betweenDots = new FreeSpace(
                view.width(),
                view.height(),
                names.stream()
                        .filter(name -> name.style() == MapLabel.Style.HEAT_DOT)
                        .map(name ->
                                FreeSpace.around(view.pixelX(name.x()), view.pixelY(name.y()), DOT_PIXELS, DOT_PIXELS))
                        .toList());
        int limit = shown.size() + (int) (view.width() * view.height() / PIXELS_PER_LABEL);
        // A street's name that is on the map already keeps its room.
        List<MapLabel> ordered = new ArrayList<>(names);
        ordered.sort(Comparator.comparing(name -> name.style() == MapLabel.Style.STREET && !before.contains(name)));
        for (MapLabel name : ordered) {
            if (shown.size() < limit && (complete || nodes.containsKey(name))) {
                placeName(name, view, space, betweenDots);
            }
        }
        nodes.forEach((label, node) -> node.setVisible(shown.contains(label)));
        if (nodes.size() > MAX_KEPT_NODES && complete) {
            nodes.keySet().retainAll(shown);
            getChildren().removeIf(node -> !node.isVisible());
        }
        return List.copyOf(anchors);
    }

    /** Whether the last frame had time for all its labels. If not, another frame should follow. */
    boolean isComplete() {
        return complete;
    }

    private void placeMarker(MapMarker marker, Viewport view, FreeSpace space) {
        Point2D at = new Point2D(
                view.pixelX(Mercator.x(marker.at().longitude())),
                view.pixelY(Mercator.y(marker.at().latitude())));
        boolean numbered = marker.label().chars().anyMatch(Character::isLetterOrDigit);
        space.takeNear(at, LabelNode.MARKER_PIXELS).ifPresent(room -> {
            // Markers move all the time, so their pictures are kept by their text, and by its turn if that repeats.
            MapLabel label = new MapLabel(marker.label(), MapLabel.Style.MARKER, 0, 0, 0, numbered);
            for (int turn = 1; shown.contains(label); turn++) {
                label = new MapLabel(marker.label(), MapLabel.Style.MARKER, turn, 0, 0, numbered);
            }
            show(label, room.getX(), room.getY());
            if (!room.equals(at)) {
                anchors.add(new Anchor(at, room, true));
            }
        });
    }

    /** A badge sits on its box's top edge, or under its bottom one, or else at the first free place down its inside. */
    private void placeBadge(MapOutline outline, Viewport view, FreeSpace space) {
        Envelope box = Mercator.project(outline.bounds());
        MapLabel label = new MapLabel(outline.label(), MapLabel.Style.BADGE, box.getMinX(), box.getMaxY(), 0, true);
        LabelNode node = node(label);
        double left = Math.max(
                BADGE_MARGIN, Math.min(view.width() - node.width - BADGE_MARGIN, view.pixelX(box.getMinX()) - 1));
        double x = left + node.width / 2;
        double top = view.pixelY(box.getMaxY());
        double bottom = view.pixelY(box.getMinY());
        double half = node.height / 2 + 2;
        DoubleStream inside =
                DoubleStream.iterate(Math.max(0, top) + half, y -> y < Math.min(bottom, view.height()), y -> y + half);
        DoubleStream.concat(DoubleStream.of(top - half, bottom + half), inside)
                .filter(y -> space.isFree(FreeSpace.around(x, y, node.width, node.height), 1))
                .findFirst()
                .ifPresent(y -> {
                    space.reserve(FreeSpace.around(x, y, node.width, node.height));
                    show(label, x, y);
                });
    }

    private void placeZone(MapZone zone, Viewport view, FreeSpace space) {
        Envelope box = zone.projected().getEnvelopeInternal();
        MapLabel label = new MapLabel(zone.label(), MapLabel.Style.ZONE, box.getMinX(), box.getMaxY(), 0, true);
        if (!nodes.containsKey(label) && newLabelsLeft-- <= 0) {
            complete = false;
            return;
        }
        LabelNode node = node(label);
        double edge = node.width / 2 + BADGE_MARGIN;
        zone.labelPlaces(view.envelope())
                .map(at -> FreeSpace.around(
                        Math.max(edge, Math.min(view.width() - edge, view.pixelX(at.x))),
                        view.pixelY(at.y),
                        node.width,
                        node.height))
                .filter(room -> space.isFree(room, 2))
                .findFirst()
                .ifPresent(room -> {
                    space.reserve(room);
                    show(label, room.getMinX() + node.width / 2, room.getMinY() + node.height / 2);
                });
    }

    private void placeName(MapLabel label, Viewport view, FreeSpace space, FreeSpace betweenDots) {
        Point2D at = new Point2D(view.pixelX(label.x()), view.pixelY(label.y()));
        MapLabel.Style style = label.style();
        boolean major = label.namesData() || style == MapLabel.Style.CITY;
        double clearance = major ? 2 : style == MapLabel.Style.VENUE ? 6 : 14;
        Rectangle2D dot = FreeSpace.around(at.getX(), at.getY(), DOT_PIXELS, DOT_PIXELS);
        // Most names have no room, and testing just their point saves making their pictures.
        boolean hopeful = (major && !style.hasDot()) ? space.isInView(at) : space.isFree(dot, major ? 0 : clearance);
        if (!hopeful || shown.contains(label)) {
            return;
        } else if (!nodes.containsKey(label) && newLabelsLeft-- <= 0) {
            complete = false;
            return;
        }
        LabelNode node = node(label);
        int sides = style.gap > 0 || major ? 4 : 1;
        // The hottest places try each side again, and may then cover a lesser dot of heat.
        int tries = major && shown.size() < ALWAYS_NAMED ? 2 * sides : sides;
        for (int tried = 0; tried < tries; tried++) {
            int side = (node.side + tried) % sides;
            Point2D centre =
                    at.add(style.gap > 0 ? beside(node, side, style.gap) : new Point2D(0, shift(side) * node.height));
            List<Rectangle2D> boxes = boxes(node, centre, label.degrees());
            if ((tried >= sides || betweenDots.isFree(boxes.get(0), 0)) && space.take(boxes, clearance)) {
                node.side = side;
                show(label, centre.getX(), centre.getY());
                if (style.hasDot()) {
                    anchors.add(new Anchor(at, at, label.namesData()));
                    space.reserve(dot);
                }
                return;
            }
        }
    }

    /** Returns the offset to the right of a point, to its left, above it or below it. */
    private static Point2D beside(LabelNode node, int side, double gap) {
        return switch (side) {
            case 0 -> new Point2D(node.width / 2 + gap, 0);
            case 1 -> new Point2D(-node.width / 2 - gap, 0);
            case 2 -> new Point2D(0, -node.height / 2 - gap);
            default -> new Point2D(0, node.height / 2 + gap);
        };
    }

    /** Returns how many lines down a name without a dot is moved, on each try. */
    private static int shift(int side) {
        return side == 3 ? 2 : side == 2 ? -1 : side;
    }

    /** Returns the room that a label needs. That of a turned one is a chain of squares. */
    private static List<Rectangle2D> boxes(LabelNode node, Point2D centre, double degrees) {
        if (degrees == 0) {
            return List.of(FreeSpace.around(centre.getX(), centre.getY(), node.width, node.height));
        }
        List<Rectangle2D> chain = new ArrayList<>();
        int links = (int) Math.ceil(node.width / node.height);
        for (int link = 0; link < links; link++) {
            double along = node.width * ((link + 0.5) / links - 0.5);
            chain.add(FreeSpace.around(
                    centre.getX() + along * Math.cos(Math.toRadians(degrees)),
                    centre.getY() + along * Math.sin(Math.toRadians(degrees)),
                    node.height,
                    node.height));
        }
        return chain;
    }

    private LabelNode node(MapLabel label) {
        return nodes.computeIfAbsent(label, any -> {
            LabelNode made = new LabelNode(label, colors);
            getChildren().add(made);
            return made;
        });
    }

    /** Labels stand on whole pixels, or JavaFX would not reuse their cached pictures. */
    private void show(MapLabel label, double x, double y) {
        LabelNode node = node(label);
        node.setTranslateX(Math.rint(x));
        node.setTranslateY(Math.rint(y));
        shown.add(label);
    }
}

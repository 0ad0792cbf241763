package dev.muster.maps;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.locationtech.jts.geom.Envelope;

/** Finds, for each named street and waterway in view, its longest straight stretch, if its name fits along that. */
final class StreetNames {
    private static final double FROM_ZOOM = 14;
    private static final int MAX_NAMES = 60;
    private static final double PIXELS_PER_LETTER = 5;
    private static final double MAX_BEND_PIXELS = 4;

    private record Stretch(MapLabel label, double meters) {}

    private final Viewport view;
    private final Envelope area;
    private final Map<String, Stretch> longest = new HashMap<>();

    private StreetNames(Viewport view) {
        this.view = view;
        area = view.envelope();
    }

    /** Returns the names, those with the longest stretches first. It may block to read a layer. */
    static List<MapLabel> in(Basemap basemap, Viewport view) {
        double zoom = Tile.zoomOf(view.metersPerPixel());
        StreetNames names = new StreetNames(view);
        GroundPainter.cityIn(view.envelope(), zoom)
                .filter(any -> zoom >= FROM_ZOOM)
                .ifPresent(
                        city -> List.of("streets", "waterways").forEach(layer -> names.add(basemap.city(city, layer))));
        return names.longest.values().stream()
                .sorted(Comparator.comparingDouble(Stretch::meters).reversed())
                .limit(MAX_NAMES)
                .map(Stretch::label)
                .toList();
    }

    private void add(VectorLayer layer) {
        layer.forEachIn(area, feature -> {
            int last = layer.firstPoint(layer.firstPart(feature) + 1) - 1;
            for (int from = layer.firstPoint(layer.firstPart(feature));
                    from < last && !layer.name(feature).isEmpty();
                    from++) {
                int to = from + 1;
                while (to < last && isStraight(layer, from, to + 1)) {
                    to++;
                }
                offer(layer.name(feature), layer.x(from), layer.y(from), layer.x(to), layer.y(to));
            }
        });
    }

    private boolean isStraight(VectorLayer layer, int from, int to) {
        double east = layer.x(to) - layer.x(from);
        double north = layer.y(to) - layer.y(from);
        double limit = MAX_BEND_PIXELS * view.metersPerPixel() * Math.sqrt(east * east + north * north);
        for (int point = from + 1; point < to; point++) {
            if (Math.abs(east * (layer.y(point) - layer.y(from)) - north * (layer.x(point) - layer.x(from))) > limit) {
                return false;
            }
        }
        return true;
    }

    private void offer(String name, double fromX, double fromY, double toX, double toY) {
        double meters = Math.hypot(toX - fromX, toY - fromY);
        double x = (fromX + toX) / 2;
        double y = (fromY + toY) / 2;
        if (meters >= name.length() * PIXELS_PER_LETTER * view.metersPerPixel() && area.contains(x, y)) {
            double degrees = -Math.toDegrees(Math.atan((toY - fromY) / (toX - fromX)));
            longest.merge(
                    name,
                    new Stretch(new MapLabel(name, MapLabel.Style.STREET, x, y, degrees, false), meters),
                    (one, other) -> one.meters >= other.meters ? one : other);
        }
    }
}

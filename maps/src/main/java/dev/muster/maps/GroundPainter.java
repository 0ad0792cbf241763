package dev.muster.maps;

import static dev.muster.maps.MapColors.Token.BORDER;
import static dev.muster.maps.MapColors.Token.LAND;
import static dev.muster.maps.MapColors.Token.MAJOR_ROAD;
import static dev.muster.maps.MapColors.Token.MINOR_ROAD;
import static dev.muster.maps.MapColors.Token.PARK;
import static dev.muster.maps.MapColors.Token.RAIL;
import static dev.muster.maps.MapColors.Token.URBAN;
import static dev.muster.maps.MapColors.Token.WATER;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.locationtech.jts.geom.Envelope;

/**
 * Draws one tile of the basemap: which layers each zoom level shows, and how. The world's layers can be a kilometre off,
 * so a detailed city's replace them, and fade into them at its edge.
 */
final class GroundPainter {
    private static final double CITY_FROM_ZOOM = 9.5;

    /** The width of a city's faded edge, in projected metres. */
    private static final double FADE_METERS = 1_200;

    private final Basemap basemap;
    private final Viewport view;
    private final MapColors colors;
    private final double density;
    private final double zoom;

    GroundPainter(Basemap basemap, Viewport view, TileCache.Style style) {
        this.basemap = basemap;
        this.view = view;
        colors = style.colors();
        density = style.density();
        zoom = Tile.zoomOf(view.metersPerPixel() * density);
    }

    /** Returns the city whose streets are drawn in an area at this zoom, if any. */
    static Optional<DetailedCity> cityIn(Envelope area, double zoom) {
        return Stream.of(DetailedCity.values())
                .filter(city ->
                        zoom >= CITY_FROM_ZOOM && Mercator.project(city.bounds).intersects(area))
                .findFirst();
    }

    /** Whether an area shows a city's layers and none of the world's. */
    static boolean isAllCity(Envelope area, double zoom) {
        Envelope widened = area.copy();
        widened.expandBy(FADE_METERS);
        return cityIn(area, zoom)
                .filter(city -> Mercator.project(city.bounds).covers(widened))
                .isPresent();
    }

    Picture paint() {
        Optional<DetailedCity> city = cityIn(view.envelope(), zoom);
        if (city.isEmpty()) {
            return world();
        }
        Picture streets = city(city.get());
        return isAllCity(view.envelope(), zoom)
                ? streets
                : fadeInto(world(), streets, Mercator.project(city.get().bounds));
    }

    private Picture world() {
        Picture picture = new Picture(Tile.PIXELS, Tile.PIXELS);
        LayerPen pen = new LayerPen(picture, view, density);
        pen.background(colors.awt(WATER));
        pen.fill(basemap.world("land"), any -> true, colors.awt(LAND));
        if (zoom >= 4) {
            pen.fill(basemap.world("urban"), any -> true, colors.awt(URBAN, between(7, 1, 12, 0.45)));
        }
        if (zoom >= 3.5) {
            pen.stroke(basemap.world("rivers"), upToRank(2 * zoom - 4), colors.awt(WATER), between(4, 0.7, 12, 3));
        }
        pen.fill(basemap.world("lakes"), upToRank(2 * zoom), colors.awt(WATER));
        if (zoom >= 5) {
            VectorLayer roads = basemap.world("roads");
            Predicate<VectorLayer.Properties> shown = upToRank(2 * zoom - 6.5);
            pen.stroke(roads, shown.and(of("road")), colors.awt(MINOR_ROAD), between(5, 0.5, 12, 1.3));
            pen.stroke(
                    roads,
                    shown.and(of("highway")),
                    colors.awt(MAJOR_ROAD, between(5, 0.5, 9, 0.9)),
                    between(5, 0.6, 12, 1.8));
        }
        VectorLayer borders = basemap.world("borders");
        pen.stroke(borders, of("international"), colors.awt(BORDER), between(2, 0.6, 8, 1.3));
        pen.stroke(borders, of("other"), colors.awt(BORDER), between(2, 0.6, 8, 1.3), 3, 3);
        return picture;
    }

    private Picture city(DetailedCity city) {
        Picture picture = new Picture(Tile.PIXELS, Tile.PIXELS);
        LayerPen pen = new LayerPen(picture, view, density);
        pen.background(MapColors.awt(colors.get(LAND).interpolate(colors.get(URBAN), between(7, 1, 12, 0.45))));
        VectorLayer parks = basemap.city(city, "parks");
        for (String kind : List.of("park", "wood", "cemetery")) {
            pen.fill(parks, of(kind), colors.awt(PARK));
        }
        pen.fill(parks, of("stadium"), colors.awt(MINOR_ROAD));
        pen.fill(parks, of("pitch"), colors.awt(PARK));
        if (zoom >= 14) {
            pen.stroke(parks, of("pitch").or(of("stadium")), colors.awt(MAJOR_ROAD, 0.6), 0.7);
        }
        VectorLayer waterways = basemap.city(city, "waterways");
        pen.stroke(waterways, of("stream").negate(), colors.awt(WATER), width(1.6));
        if (zoom >= 12.5) {
            pen.stroke(waterways, of("stream"), colors.awt(WATER), width(0.7));
        }
        pen.fill(basemap.city(city, "water"), any -> true, colors.awt(WATER));
        drawStreets(pen, basemap.city(city, "streets"), basemap.city(city, "rail"));
        return picture;
    }

    private void drawStreets(LayerPen pen, VectorLayer streets, VectorLayer rail) {
        if (zoom >= 14) {
            pen.stroke(
                    streets, of("path"), colors.awt(MINOR_ROAD, between(14, 0.4, 16, 0.85)), between(14, 0.6, 17, 1.2));
        }
        if (zoom >= 11) {
            pen.stroke(streets, of("minor"), colors.awt(MINOR_ROAD, between(11, 0.5, 12.5, 1)), width(0.75));
        }
        if (zoom >= 10.5) {
            Predicate<VectorLayer.Properties> inTheOpen = track -> !track.tunnel();
            pen.stroke(rail, inTheOpen, colors.awt(RAIL, 0.45), between(11, 0.5, 16, 1));
            if (zoom >= 14.5) {
                pen.stroke(rail, inTheOpen, colors.awt(RAIL, 0.7), 1.2, 6, 6);
            }
        }
        pen.stroke(streets, of("major"), colors.awt(MAJOR_ROAD, between(9.5, 0.6, 12, 1)), width(1.5));
    }

    private Picture fadeInto(Picture world, Picture city, Envelope box) {
        Envelope area = view.envelope();
        int[] under = world.pixels();
        int[] over = city.pixels();
        double[] across = new double[Tile.PIXELS];
        for (int x = 0; x < Tile.PIXELS; x++) {
            across[x] = inside(area.getMinX() + (x + 0.5) * view.metersPerPixel(), box.getMinX(), box.getMaxX());
        }
        for (int y = 0, at = 0; y < Tile.PIXELS; y++) {
            double down = inside(area.getMaxY() - (y + 0.5) * view.metersPerPixel(), box.getMinY(), box.getMaxY());
            for (int x = 0; x < Tile.PIXELS; x++, at++) {
                under[at] = Picture.over(Picture.scaled(over[at], (int) (256 * down * across[x])), under[at]);
            }
        }
        return world;
    }

    /** Returns 0 outside a range, rising to 1 across its faded edges. */
    private static double inside(double at, double from, double to) {
        return Math.max(0, Math.min(1, Math.min(at - from, to - at) / FADE_METERS));
    }

    /** Returns the width at this zoom of a line that has the given width at zoom 13. */
    private double width(double atThirteen) {
        return atThirteen * Math.pow(1.5, zoom - 13);
    }

    /** Returns a value that changes evenly between two zooms, and is constant beyond them. */
    private double between(double fromZoom, double from, double toZoom, double to) {
        return from + (to - from) * Math.max(0, Math.min(1, (zoom - fromZoom) / (toZoom - fromZoom)));
    }

    private static Predicate<VectorLayer.Properties> of(String kind) {
        return feature -> feature.kind().equals(kind);
    }

    private static Predicate<VectorLayer.Properties> upToRank(double rank) {
        return feature -> feature.rank() <= rank;
    }
}

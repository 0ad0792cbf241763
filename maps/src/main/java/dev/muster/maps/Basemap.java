package dev.muster.maps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.geotools.api.feature.simple.SimpleFeature;
import org.geotools.api.feature.simple.SimpleFeatureType;
import org.geotools.data.DataUtilities;
import org.geotools.feature.simple.SimpleFeatureBuilder;
import org.geotools.feature.simple.SimpleFeatureTypeBuilder;
import org.geotools.geometry.jts.ReferencedEnvelope;
import org.geotools.grid.Envelopes;
import org.geotools.grid.Lines;
import org.geotools.grid.ortholine.LineOrientation;
import org.geotools.grid.ortholine.OrthoLineDef;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.geom.util.PolygonExtracter;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.geojson.GeoJsonReader;

/**
 * The built-in map data: countries, lakes and cities, projected to Web Mercator. Loading takes a second or two, so keep
 * it off the JavaFX thread.
 */
public final class Basemap {
    /** A city, and its position on the projected map. */
    record ProjectedCity(Place city, Coordinate at) {}

    /** The polygons of one file. */
    record PolygonLayer(List<SimpleFeature> features) {
        Stream<Polygon> within(Envelope view) {
            return features.stream()
                    .map(feature -> (Polygon) feature.getDefaultGeometry())
                    .filter(shape -> shape.getEnvelopeInternal().intersects(view));
        }
    }

    final PolygonLayer coarseLand = layer("countries-110m.geojson");
    final PolygonLayer land = layer("countries-50m.geojson");
    final PolygonLayer lakes = layer("lakes-50m.geojson");
    private final Gazetteer gazetteer = new Gazetteer();
    final List<ProjectedCity> cities = gazetteer
            .within(new Bounds(-90, -180, 90, 180))
            .map(city -> new ProjectedCity(city, Mercator.project(city.latitude(), city.longitude())))
            .toList();

    private Basemap() {}

    public static Basemap load() {
        Basemap basemap = new Basemap();
        // Warm up: the first call of each loads many classes, which would otherwise stall the first frame.
        basemap.graticule(Mercator.project(Bounds.INHABITED), 30);
        Mercator.groundPerMeter(0);
        return basemap;
    }

    public Gazetteer gazetteer() {
        return gazetteer;
    }

    /** Returns the meridians and parallels in view, {@code degrees} apart. */
    List<Geometry> graticule(Envelope view, double degrees) {
        Bounds box = Mercator.unproject(view);
        List<OrthoLineDef> lines = Stream.of(LineOrientation.values())
                .map(orientation -> new OrthoLineDef(orientation, 1, degrees))
                .toList();
        // GeoTools starts the lines at the area's corner, so that corner must be a multiple of the spacing.
        ReferencedEnvelope area = Envelopes.expandToInclude(
                new ReferencedEnvelope(box.west(), box.east(), box.south(), box.north(), null), degrees);
        try {
            return DataUtilities.list(Lines.createOrthoLines(area, lines).getFeatures()).stream()
                    .map(line -> Mercator.project(((Geometry) line.getDefaultGeometry()).copy()))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Reader open(String file) {
        return new BufferedReader(new InputStreamReader(
                requireNonNull(Basemap.class.getResourceAsStream("basemap/" + file), file), UTF_8));
    }

    private PolygonLayer layer(String file) {
        SimpleFeatureTypeBuilder builder = new SimpleFeatureTypeBuilder();
        builder.setName(file);
        builder.setCRS(null);
        builder.add("shape", Polygon.class);
        SimpleFeatureType type = builder.buildFeatureType();
        try (Reader text = open(file)) {
            List<?> polygons = PolygonExtracter.getPolygons(new GeoJsonReader().read(text));
            return new PolygonLayer(polygons.stream()
                    .map(shape -> SimpleFeatureBuilder.build(
                            type, new Object[] {Mercator.project(((Geometry) shape).copy())}, null))
                    .toList());
        } catch (IOException | ParseException e) {
            throw new IllegalStateException("The basemap's " + file + " cannot be read.", e);
        }
    }
}

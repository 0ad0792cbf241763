package dev.muster.maps;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.geotools.api.feature.simple.SimpleFeature;
import org.geotools.api.feature.simple.SimpleFeatureType;
import org.geotools.api.filter.Filter;
import org.geotools.api.filter.expression.PropertyName;
import org.geotools.feature.simple.SimpleFeatureBuilder;
import org.geotools.feature.simple.SimpleFeatureTypeBuilder;
import org.geotools.filter.text.cql2.CQLException;
import org.geotools.filter.text.ecql.ECQL;
import org.geotools.filter.visitor.DuplicatingFilterVisitor;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.Polygon;

/**
 * Treats rows as GIS features, each a box with named attributes, so that they can be filtered with ECQL and written as
 * GeoJSON.
 */
public final class FeatureTable<T> {
    private static final String GEOMETRY = "geom";
    private static final int MAX_FILTER_LENGTH = 2_000;

    /** An attribute's name must be in lower case, and its values must be text or numbers. */
    public record Attribute<T>(String name, Function<T, Object> value) {}

    private final List<Attribute<T>> attributes;
    private final Function<T, Bounds> bounds;

    public FeatureTable(Function<T, Bounds> bounds, List<Attribute<T>> attributes) {
        this.attributes = attributes;
        this.bounds = bounds;
    }

    public List<Attribute<T>> attributes() {
        return attributes;
    }

    /**
     * Parses an ECQL filter. A blank one matches every row, and attribute names may be in any case. The first call is
     * slow.
     */
    public Predicate<T> filter(String ecql) {
        if (ecql.isBlank()) {
            return row -> true;
        } else if (ecql.length() > MAX_FILTER_LENGTH) {
            throw new BadMapInput("A filter has at most " + MAX_FILTER_LENGTH + " characters.");
        }
        Filter filter = (Filter) parse(ecql)
                .accept(
                        new DuplicatingFilterVisitor() {
                            @Override
                            public Object visit(PropertyName property, @Nullable Object any) {
                                return getFactory(any).property(resolveAttribute(property.getPropertyName()));
                            }
                        },
                        null);
        SimpleFeatureType type = featureType();
        return row -> {
            try {
                return filter.evaluate(feature(type, row));
            } catch (RuntimeException e) {
                throw new BadMapInput("This filter cannot be worked out: " + e.getMessage());
            }
        };
    }

    /** Returns the rows as GeoJSON. As RFC 7946 requires, longitude comes first and each ring is anticlockwise. */
    public String geoJson(List<T> rows) {
        ObjectNode collection = JsonNodeFactory.instance.objectNode().put("type", "FeatureCollection");
        ArrayNode features = collection.putArray("features");
        for (T row : rows) {
            ObjectNode feature = features.addObject().put("type", "Feature");
            ObjectNode properties = feature.putObject("properties");
            attributes.forEach(attribute ->
                    properties.putPOJO(attribute.name(), attribute.value().apply(row)));
            ArrayNode ring = feature.putObject("geometry")
                    .put("type", "Polygon")
                    .putArray("coordinates")
                    .addArray();
            Arrays.stream(outline(row).reverse().getCoordinates())
                    .forEach(corner -> ring.addArray().add(corner.x).add(corner.y));
        }
        return collection.toString();
    }

    private static Filter parse(String ecql) {
        try {
            return ECQL.toFilter(ecql);
        } catch (CQLException | RuntimeException e) {
            String why = String.valueOf(e.getMessage())
                    .lines()
                    .findFirst()
                    .orElse("")
                    .replaceFirst("\\s*Parsing :.*", "")
                    .replaceFirst("Encountered \".*<EOF>\"", "It ends too soon,");
            throw new BadMapInput("This is not an ECQL filter, such as users > 100. " + why);
        } catch (StackOverflowError e) {
            throw new BadMapInput("This filter is nested too deeply.");
        }
    }

    private String resolveAttribute(String typed) {
        List<String> names = Stream.concat(attributes.stream().map(Attribute::name), Stream.of(GEOMETRY))
                .toList();
        return names.stream()
                .filter(typed::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new BadMapInput("There is no attribute " + typed + ". There are: "
                        + String.join(", ", names) + ". Text goes in 'single quotes'."));
    }

    /** The first call starts GeoTools, which takes too long for the JavaFX thread. */
    private SimpleFeatureType featureType() {
        SimpleFeatureTypeBuilder builder = new SimpleFeatureTypeBuilder();
        builder.setName("cells");
        builder.setCRS(null);
        builder.add(GEOMETRY, Polygon.class);
        attributes.forEach(attribute -> builder.add(attribute.name(), Object.class));
        return builder.buildFeatureType();
    }

    private SimpleFeature feature(SimpleFeatureType type, T row) {
        return SimpleFeatureBuilder.build(
                type,
                Stream.concat(
                                Stream.of(outline(row)),
                                attributes.stream()
                                        .map(attribute -> attribute.value().apply(row)))
                        .toArray(),
                null);
    }

    private Geometry outline(T row) {
        Bounds box = bounds.apply(row);
        return new GeometryFactory().toGeometry(new Envelope(box.west(), box.east(), box.south(), box.north()));
    }
}

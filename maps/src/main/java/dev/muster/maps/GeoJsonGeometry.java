package dev.muster.maps;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.regex.Pattern;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.geojson.GeoJsonReader;

/** Reads a user's GeoJSON geometry, whose type may be in any letter case, and whose numbers may be in quotes. */
final class GeoJsonGeometry {
    private static final List<String> TYPES = List.of(
            "Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon", "GeometryCollection");
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d+)?([eE][-+]?\\d{1,2})?");

    private GeoJsonGeometry() {}

    static boolean hasType(JsonNode object, String type) {
        return object.path("type").asText().strip().equalsIgnoreCase(type);
    }

    /** In degrees. {@code where} names the geometry in an error. */
    static Geometry read(JsonNode geometry, String where) {
        JsonNode standard = standard(geometry, where);
        try {
            return new GeoJsonReader(new GeometryFactory()).read(standard.toString());
        } catch (ParseException | RuntimeException e) {
            String why = e.getCause() instanceof IllegalArgumentException cause ? cause.getMessage() : e.getMessage();
            throw new BadMapInput(
                    where + " is not a valid " + standard.path("type").asText() + ": " + why);
        }
    }

    /** Returns it as RFC 7946 writes it, with two numbers to a position. */
    static JsonNode standard(JsonNode geometry, String where) {
        if (!geometry.path("type").isTextual()) {
            throw new BadMapInput(where + " is not GeoJSON: it has no geometry with a \"type\".");
        }
        String type = TYPES.stream()
                .filter(known -> hasType(geometry, known))
                .findFirst()
                .orElseThrow(() -> new BadMapInput(where + " is not a valid "
                        + geometry.path("type").asText() + ": GeoJSON's types are FeatureCollection, Feature, "
                        + String.join(", ", TYPES) + "."));
        ObjectNode standard = JsonNodeFactory.instance.objectNode().put("type", type);
        if (geometry.hasNonNull("coordinates")) {
            standard.set("coordinates", positions(geometry.path("coordinates"), where));
        }
        if (geometry.path("geometries").isArray()) {
            ArrayNode parts = standard.putArray("geometries");
            geometry.path("geometries").forEach(part -> parts.add(standard(part, where)));
        }
        return standard;
    }

    /** A position, or lists of them to any depth. JTS would take a missing latitude as 0. */
    private static JsonNode positions(JsonNode list, String where) {
        ArrayNode standard = JsonNodeFactory.instance.arrayNode();
        if (list.isArray() && (list.isEmpty() || list.path(0).isArray())) {
            list.forEach(inner -> standard.add(positions(inner, where)));
            return standard;
        }
        return standard.add(number(list.path(0), where)).add(number(list.path(1), where));
    }

    private static double number(JsonNode value, String where) {
        boolean quoted =
                value.isTextual() && NUMBER.matcher(value.asText().strip()).matches();
        if (!(value.isNumber() || quoted) || !Double.isFinite(value.asDouble())) {
            throw new BadMapInput(where + " has a position that is not two numbers, such as [-9.14, 38.72].");
        }
        return value.asDouble();
    }
}

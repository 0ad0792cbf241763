package dev.muster.maps;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A feature of a GeoJSON file, with its properties and its coordinates in degrees. An {@link Overlay} keeps only what it draws: one name, and a projected shape.
 *
 * @param number its place in the file, from 1
 * @param properties those that are text or numbers, and the feature's own {@code id} unless a property has that name
 * @param type its geometry's, such as {@code Polygon}; empty if it has none
 * @param coordinates its geometry's, as JSON text, which takes far less memory than a tree
 */
public record SourceFeature(int number, Map<String, String> properties, String type, String coordinates) {

    /** Reads a file that {@link Overlay#read} has accepted. Blocks. */
    public static List<SourceFeature> readAll(Path file) {
        JsonNode root = Overlay.parse(file);
        List<JsonNode> items = GeoJsonGeometry.hasType(root, "FeatureCollection")
                ? root.path("features").valueStream().toList()
                : List.of(root);
        return IntStream.range(0, items.size())
                .mapToObj(i -> of(i + 1, items.get(i)))
                .toList();
    }

    public boolean isArea() {
        return type.equals("Polygon") || type.equals("MultiPolygon");
    }

    private static SourceFeature of(int number, JsonNode feature) {
        JsonNode given = GeoJsonGeometry.hasType(feature, "Feature") ? feature.path("geometry") : feature;
        JsonNode geometry = given.isNull() ? given : GeoJsonGeometry.standard(given, "Feature " + number);
        Map<String, String> properties = new LinkedHashMap<>();
        Stream.concat(feature.path("properties").properties().stream(), Stream.of(Map.entry("id", feature.path("id"))))
                .filter(property -> isName(property.getValue()))
                .forEach(property -> properties.putIfAbsent(
                        property.getKey(), property.getValue().asText().strip()));
        return new SourceFeature(
                number,
                properties,
                geometry.path("type").asText(),
                geometry.has("coordinates") ? geometry.path("coordinates").toString() : "[]");
    }

    private static boolean isName(JsonNode value) {
        return value.isNumber()
                ? Double.isFinite(value.asDouble())
                : value.isTextual() && !value.asText().isBlank();
    }
}

package dev.muster.maps;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** Streams one of the built-in gzipped GeoJSON files into a {@link VectorLayer}, with no tree in between. */
final class VectorLayerReader {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .build();
    private static final int BUFFER_BYTES = 1 << 16;

    private final JsonParser json;
    private final IntStream.Builder coordinates = IntStream.builder();
    private final IntStream.Builder firstPoints = IntStream.builder().add(0);
    private final IntStream.Builder firstParts = IntStream.builder().add(0);
    private final List<VectorLayer.Properties> properties = new ArrayList<>();
    private final Map<VectorLayer.Properties, VectorLayer.Properties> distinct = new HashMap<>();
    private int points;
    private int parts;

    private VectorLayerReader(JsonParser json) {
        this.json = json;
    }

    static VectorLayer read(String resource) {
        try (JsonParser json = JSON.createParser(open(resource))) {
            return new VectorLayerReader(json).readFeatures();
        } catch (IOException e) {
            throw new UncheckedIOException("The basemap's " + resource + " cannot be read.", e);
        }
    }

    static InputStream open(String resource) throws IOException {
        return new GZIPInputStream(
                requireNonNull(VectorLayerReader.class.getResourceAsStream(resource), resource), BUFFER_BYTES);
    }

    private VectorLayer readFeatures() throws IOException {
        for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
            if (token == JsonToken.FIELD_NAME && json.currentName().equals("properties")) {
                properties.add(distinct.computeIfAbsent(readProperties(), first -> first));
            } else if (token == JsonToken.FIELD_NAME && json.currentName().equals("coordinates")) {
                readCoordinates();
                firstParts.add(parts);
            }
        }
        return new VectorLayer(
                coordinates.build().toArray(),
                firstPoints.build().toArray(),
                firstParts.build().toArray(),
                properties.toArray(VectorLayer.Properties[]::new));
    }

    private VectorLayer.Properties readProperties() throws IOException {
        String kind = "";
        String name = "";
        int rank = 0;
        boolean tunnel = false;
        json.nextToken();
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            json.nextToken();
            switch (field) {
                case "class" -> kind = json.getText();
                case "name" -> name = json.getText();
                case "rank" -> rank = json.getIntValue();
                case "tunnel" -> tunnel = json.getBooleanValue();
                default -> json.skipChildren();
            }
        }
        return new VectorLayer.Properties(kind, name, rank, tunnel);
    }

    /** Reads a point, a line or a polygon. They differ only in how deeply their arrays are nested. */
    private void readCoordinates() throws IOException {
        int depth = 0;
        int partStart = points;
        do {
            JsonToken token = json.nextToken();
            if (token == JsonToken.START_ARRAY) {
                depth++;
                continue;
            } else if (token.isNumeric()) {
                coordinates.add(VectorLayer.units(Mercator.x(json.getDoubleValue())));
                json.nextToken();
                coordinates.add(VectorLayer.units(Mercator.y(json.getDoubleValue())));
                json.nextToken();
                points++;
            }
            depth--;
            if (points > partStart && (token == JsonToken.END_ARRAY || depth == 0)) {
                firstPoints.add(points);
                parts++;
                partStart = points;
            }
        } while (depth > 0);
    }
}

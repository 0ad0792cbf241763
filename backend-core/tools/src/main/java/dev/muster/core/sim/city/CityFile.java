package dev.muster.core.sim.city;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.muster.core.model.Position;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;

/** Reads one of a city's GeoJSON files, a feature at a time, since the streets are too many to hold as a tree. */
final class CityFile {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .build();
    private static final int BUFFER_BYTES = 1 << 16;

    /** {@code kind} is the feature's {@code class}. A polygon's points are those of its outer ring. */
    record Feature(String kind, List<Position> points) {}

    private CityFile() {}

    /** Relies on each feature's properties coming before its geometry. */
    static void read(City city, String layer, Consumer<Feature> each) {
        String name = "/dev/muster/cities/" + city.word() + "/" + layer + ".geojson.gz";
        try (InputStream file = requireNonNull(CityFile.class.getResourceAsStream(name), name);
                JsonParser json = JSON.createParser(new GZIPInputStream(file, BUFFER_BYTES))) {
            String kind = "";
            while (json.nextToken() != null) {
                if (json.hasToken(JsonToken.FIELD_NAME) && json.currentName().equals("class")) {
                    kind = json.nextTextValue();
                } else if (json.hasToken(JsonToken.FIELD_NAME)
                        && json.currentName().equals("coordinates")) {
                    each.accept(new Feature(kind, firstLine(json)));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Position> firstLine(JsonParser json) throws IOException {
        List<Position> points = new ArrayList<>();
        while (json.nextToken() == JsonToken.START_ARRAY) {
            // Descends to the first number.
        }
        do {
            double longitude = json.getDoubleValue();
            json.nextToken();
            points.add(new Position(json.getDoubleValue(), longitude));
            json.nextToken();
        } while (json.nextToken() == JsonToken.START_ARRAY && json.nextToken().isNumeric());
        return points;
    }
}

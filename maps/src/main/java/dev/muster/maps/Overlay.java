package dev.muster.maps;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;

/** The user's own GeoJSON features, such as venues and zones, to draw over the map. */
public final class Overlay {
    public static final Overlay NONE = new Overlay(List.of());

    private static final int MAX_BYTES = 16 << 20;
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            // Hand-edited files have comments and trailing commas, and Python writes a missing property as NaN.
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();
    private static final Set<String> NAME_KEYS = Set.of("name", "title");

    /** One feature. Its name may be empty. */
    public record Feature(String name, Bounds bounds, Geometry projected) {}

    private final List<Feature> features;

    private Overlay(List<Feature> features) {
        this.features = features;
    }

    /** Reads a feature collection, one feature or a bare geometry, from a plain or {@code .gz} file. Blocks. */
    public static Overlay read(Path file) {
        JsonNode root = parse(file);
        JsonNode items = GeoJsonGeometry.hasType(root, "FeatureCollection")
                ? root.path("features")
                : JSON.createArrayNode().add(root);
        List<Feature> features = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            JsonNode feature = items.path(i);
            JsonNode geometry = GeoJsonGeometry.hasType(feature, "Feature") ? feature.path("geometry") : feature;
            String where = (feature.equals(root) ? "" : "Feature " + (i + 1) + " of ") + file.getFileName();
            Optional.of(geometry)
                    .filter(given -> !given.isNull())
                    .map(given -> GeoJsonGeometry.read(given, where))
                    .filter(shape -> !shape.isEmpty())
                    .ifPresent(shape -> features.add(
                            new Feature(name(feature), bounds(shape, where), Mercator.project(shape.copy()))));
        }
        if (features.isEmpty()) {
            throw new BadMapInput(file.getFileName() + " has no feature with a geometry.");
        }
        return new Overlay(features);
    }

    public List<Feature> features() {
        return features;
    }

    /** Returns the box around all the features. There must be at least one. */
    public Bounds bounds() {
        return features.stream().map(Feature::bounds).reduce(Bounds::union).orElseThrow();
    }

    static JsonNode parse(Path file) {
        try (InputStream stored = Files.newInputStream(file);
                InputStream content = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz")
                        ? new GZIPInputStream(stored)
                        : stored) {
            byte[] bytes = content.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new BadMapInput(file.getFileName() + " is over the limit of " + (MAX_BYTES >> 20) + " MiB.");
            }
            return JSON.readTree(bytes);
        } catch (JsonProcessingException e) {
            String line = e.getLocation() == null
                    ? ""
                    : ", at line " + e.getLocation().getLineNr();
            throw new BadMapInput(file.getFileName() + " is not JSON" + line + ": "
                    + e.getOriginalMessage().replaceFirst("\\s*\\(start marker.*|: was expecting.*", "") + ".");
        } catch (NoSuchFileException e) {
            throw new BadMapInput("There is no file " + file + ".");
        } catch (ZipException | EOFException e) {
            throw new BadMapInput(file.getFileName() + " is not gzip, or is damaged or cut short.");
        } catch (IOException e) {
            throw new BadMapInput("Cannot read " + file + ": " + e.getMessage());
        }
    }

    private static Bounds bounds(Geometry shape, String where) {
        Envelope box = shape.getEnvelopeInternal();
        if (!new Envelope(-180, 180, -90, 90).covers(box)) {
            throw new BadMapInput(
                    where + " is off the Earth. GeoJSON has longitude and then latitude, in WGS 84 degrees.");
        }
        return new Bounds(box.getMinY(), box.getMinX(), box.getMaxY(), box.getMaxX());
    }

    private static String name(JsonNode feature) {
        return feature.path("properties").properties().stream()
                .filter(property -> NAME_KEYS.contains(property.getKey().toLowerCase(Locale.ROOT)))
                .map(property -> property.getValue().asText(""))
                .findFirst()
                .orElse("");
    }
}

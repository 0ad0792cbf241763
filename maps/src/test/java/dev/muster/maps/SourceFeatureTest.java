package dev.muster.maps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceFeatureTest {
    @Test
    void fileThatAnOverlayAcceptsIsReadAsStandardGeoJson(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("edited.geojson.gz");
        try (OutputStream bytes = new GZIPOutputStream(Files.newOutputStream(file))) {
            bytes.write("""
                // Districts
                {"type": "featurecollection", "features": [
                 {"type": "feature", "id": 7, "properties": {"area": " North ", "seats": NaN, "note": null},
                  "geometry": {"type": "polygon", "coordinates": [[[0, 0, 9], ["1", 0], [1, 1], [0, 0]]]}},
                 {"type": "Feature", "geometry": null},]}""".getBytes(UTF_8));
        }

        assertThat(Overlay.read(file).features()).hasSize(1);
        assertThat(SourceFeature.readAll(file))
                .containsExactly(
                        new SourceFeature(
                                1,
                                Map.of("area", "North", "id", "7"),
                                "Polygon",
                                "[[[0.0,0.0],[1.0,0.0],[1.0,1.0],[0.0,0.0]]]"),
                        new SourceFeature(2, Map.of(), "", "[]"));
    }
}

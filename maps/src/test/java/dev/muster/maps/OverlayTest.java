package dev.muster.maps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OverlayTest {
    private static final String VENUES = """
            {"type": "FeatureCollection", "features": [
              {"type": "Feature", "properties": {"Name": "Estádio"}, "geometry": {"type": "Point", "coordinates": [-9.18, 38.75, 90]}},
              {"type": "Feature", "properties": null, "geometry": null},
              {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [[[0, 0], [2, 0], [2, 1], [0, 0]]]}}]}
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "UTF-16LE"})
    void fileIsReadHoweverItWasSaved(String encoding) throws IOException {
        Overlay overlay =
                read(((encoding.equals("UTF-16") ? "" : "\uFEFF") + VENUES.replace("\n", "\r\n")).getBytes(encoding));

        assertThat(overlay.features()).map(Overlay.Feature::name).containsExactly("Estádio", "");
        assertThat(overlay.bounds()).isEqualTo(new Bounds(0, -9.18, 38.75, 2));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "|not GeoJSON",
                "name,lat,lon|not JSON, at line 1",
                "[1, 2]|not GeoJSON",
                "{\"type\":\"Point\"|not JSON",
                "{\"type\":\"FeatureCollection\",\"features\":[]}|no feature with a geometry",
                "{\"type\":\"Topology\"}|not a valid Topology",
                "{\"type\":\"Point\",\"coordinates\":[35.6,139.7]}|longitude and then latitude",
                "{\"type\":\"Point\",\"coordinates\":[530000,180000]}|WGS 84",
                "{\"type\":\"FeatureCollection\",\"features\":[{\"type\":\"Feature\",\"geometry\":{\"type\":\"Polygon\",\"coordinates\":[[[0,0],[1,0],[1,1],[0,1]]]}}]}|Feature 1 of v.geojson is not a valid Polygon: Points of LinearRing do not form a closed"
            })
    void badFileNamesItsCause(String text, String cause) {
        assertThatThrownBy(() -> read(Objects.toString(text, "").getBytes(UTF_8)))
                .isInstanceOf(BadMapInput.class)
                .hasMessageContaining(cause);
    }

    @Test
    void fileOverTheLimitIsRefusedUnread() throws IOException {
        try (RandomAccessFile huge = new RandomAccessFile(folder.resolve("huge").toFile(), "rw")) {
            huge.setLength((16 << 20) + 1);
        }
        assertThatThrownBy(() -> Overlay.read(folder.resolve("huge"))).hasMessageContaining("16 MiB");
    }

    @Test
    void gzipIsReadUpToTheSameLimit() throws IOException {
        Path notGzip = Files.writeString(folder.resolve("plain.gz"), VENUES);

        assertThat(Overlay.read(gzip(VENUES)).bounds()).isEqualTo(new Bounds(0, -9.18, 38.75, 2));
        assertThatThrownBy(() -> Overlay.read(gzip(VENUES + " ".repeat(16 << 20))))
                .hasMessageContaining("16 MiB");
        assertThatThrownBy(() -> Overlay.read(notGzip)).hasMessageContaining("not gzip");
    }

    @Test
    void handEditedFileIsRead() throws IOException {
        String edited = "// Venues\n" + VENUES.replace("\"Estádio\"", "\"Estádio\", \"seats\": NaN,");

        assertThat(read(edited.getBytes(UTF_8)).features())
                .map(Overlay.Feature::name)
                .containsExactly("Estádio", "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[NaN, 1]", "[1, NaN]", "[1, Infinity]", "[1, null]", "[1]"})
    void positionThatIsNotTwoNumbersIsRefused(String position) {
        String line = "{\"type\": \"LineString\", \"coordinates\": [[0, 0], " + position + ", [2, 2]]}";

        assertThatThrownBy(() -> read(line.getBytes(UTF_8)))
                .isInstanceOf(BadMapInput.class)
                .hasMessageContaining("two numbers");
    }

    @Test
    void typeInAnotherCaseAndNumbersInQuotesGiveTheSameShapeWithItsHole() throws IOException {
        String ring = """
                {"type": "GeometryCollection", "geometries": [{"type": "Polygon",
                 "coordinates": [[[0, 0], [9.5, 0], [9.5, 9], [0, 0]], [[5, 1], [8, 1], [8, 4], [5, 1]]]}]}
                """;
        String sloppy = ring.toLowerCase(Locale.ROOT).replace("9.5", "\"9.5\"");
        Overlay.Feature feature = read(sloppy.getBytes(UTF_8)).features().get(0);

        assertThat(feature).isEqualTo(read(ring.getBytes(UTF_8)).features().get(0));
        assertThat(feature.bounds()).isEqualTo(new Bounds(0, 0, 9, 9.5));
        assertThat(feature.projected().getNumPoints()).isEqualTo(8);
    }

    private Path gzip(String text) throws IOException {
        Path file = folder.resolve("v.geojson.gz");
        try (OutputStream bytes = new GZIPOutputStream(Files.newOutputStream(file))) {
            bytes.write(text.getBytes(UTF_8));
        }
        return file;
    }

    private Overlay read(byte[] bytes) throws IOException {
        return Overlay.read(Files.write(folder.resolve("v.geojson"), bytes));
    }
}

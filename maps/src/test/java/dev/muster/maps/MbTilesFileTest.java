package dev.muster.maps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MbTilesFileTest {
    private static final String TABLES = """
            CREATE TABLE metadata (name text, value text);
            CREATE TABLE tiles (zoom_level integer, tile_column integer, tile_row integer, tile_data blob);
            """;

    /** The specification's example: the XYZ tile 11/327/791, over San Francisco, is in row 1256. */
    private static final String SAN_FRANCISCO = TABLES + """
            INSERT INTO metadata VALUES ('format', 'png'), ('attribution', '<a href="x">&copy; Makers</a>');
            INSERT INTO tiles VALUES (11, 327, 1256, x'89504E4701'), (7, 20, 78, x'89504E4702');
            """;

    @TempDir
    Path folder;

    @Test
    void rowsAreCountedFromTheSouth() throws Exception {
        MbTilesFile tiles = new MbTilesFile(database(SAN_FRANCISCO), "");

        assertThat(tiles.fetch(Tile.xyz(11, 327, 791)).join().orElseThrow()).endsWith(1);
        assertThat(tiles.fetch(Tile.xyz(11, 327, 1256)).join()).isEmpty();
        assertThat(tiles.bounds().contains(37.77, -122.42)).isTrue();
    }

    @Test
    void creditIsTheFilesOwnAsPlainTextUnlessOneIsGiven() throws Exception {
        Path file = Files.move(database(SAN_FRANCISCO), folder.resolve("100% of #1.mbtiles"));

        assertThat(new MbTilesFile(file, " ").credit()).isEqualTo("© Makers");
        assertThat(new MbTilesFile(file, "Others").credit()).isEqualTo("Others");
    }

    @ParameterizedTest
    @CsvSource({"5,", "6,7", "7,7", "9,7", "10,11", "17,11", "18,"})
    void missingZoomIsDrawnFromALevelNearIt(int zoom, Integer level) throws Exception {
        assertThat(new MbTilesFile(database(SAN_FRANCISCO), "").levelFor(zoom).orElse(null))
                .isEqualTo(level);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "INSERT INTO tiles VALUES (0, 0, 0, x'1F8B0800')|holds vector tiles",
                "INSERT INTO tiles VALUES (0, 0, 0, x'1A00'); INSERT INTO metadata VALUES ('format', 'pbf')|holds vector tiles",
                "INSERT INTO tiles VALUES (0, 0, 0, x'52494646')|holds WebP tiles",
                "INSERT INTO tiles VALUES (0, 0, 0, NULL)|not pictures",
                "INSERT INTO tiles VALUES (0, 0, 0, x'FFD8FFE0')|names no credit",
                "DELETE FROM tiles|holds no tiles",
                "DROP TABLE tiles|lacks the tables"
            })
    void databaseThatWillNotDoIsRefusedWithTheCause(String change, String cause) throws Exception {
        assertRefused(database(TABLES + change), cause);
    }

    @Test
    void fileThatIsMissingCutShortOrSomethingElseIsRefusedWithTheCause() throws Exception {
        Path file = database(SAN_FRANCISCO);
        assertRefused(Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 5_000)), "is damaged");
        assertRefused(Files.writeString(file, "text ".repeat(100)), "not an SQLite database");
        assertRefused(folder.resolve("none.mbtiles"), "There is no file");
    }

    private static void assertRefused(Path file, String cause) {
        assertThatThrownBy(() -> new MbTilesFile(file, ""))
                .isInstanceOf(BadMapInput.class)
                .hasMessageContainingAll(file.getFileName().toString(), cause);
    }

    private Path database(String script) throws SQLException, IOException {
        Path file = Files.createTempFile(folder, "tiles", ".mbtiles");
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = database.createStatement()) {
            statement.executeUpdate("PRAGMA synchronous = OFF; " + script);
        }
        return file;
    }
}

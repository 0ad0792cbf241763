package dev.muster.maps;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.locationtech.jts.geom.Envelope;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/**
 * Reads raster tiles from an MBTiles file, which is an SQLite database. Each read opens the file anew and read-only, so
 * nothing has to be closed, and the file can be replaced or deleted meanwhile.
 */
public final class MbTilesFile extends TileSource {
    private static final int MAX_ZOOM = 22;

    /** A missing zoom level is made by stretching one at most this many levels coarser. */
    private static final int MAX_STRETCH = 6;

    private final Path file;
    private final String credit;
    private final NavigableSet<Integer> levels = new TreeSet<>();
    private final Bounds bounds;

    /**
     * Checks the file, and blocks meanwhile. If {@code credit} is blank, the file's own attribution is used.
     *
     * @throws BadMapInput if it is not a readable file of PNG or JPEG tiles
     */
    public MbTilesFile(Path file, String credit) {
        this.file = file;
        if (!Files.isRegularFile(file)) {
            throw new BadMapInput("There is no file " + file + ".");
        }
        try (Connection database = open()) {
            Map<String, String> metadata = readMetadata(database);
            readLevels(database);
            checkFormat(database, metadata.getOrDefault("format", ""));
            bounds = readBounds(database);
            this.credit = credit.isBlank() ? plainText(metadata.getOrDefault("attribution", "")) : credit.strip();
        } catch (SQLException e) {
            throw unreadable(e);
        }
        if (this.credit.isEmpty()) {
            throw new BadMapInput(file.getFileName() + " names no credit. Give the one that its makers ask for.");
        }
    }

    @Override
    public String credit() {
        return credit;
    }

    /** Returns the area that its finest tiles cover. */
    public Bounds bounds() {
        return bounds;
    }

    /** A level that is one too fine takes four times the tiles, and any finer would take too many. */
    @Override
    Optional<Integer> levelFor(int zoom) {
        Integer coarser = levels.floor(zoom);
        if (!levels.contains(zoom) && levels.contains(zoom + 1)) {
            return Optional.of(zoom + 1);
        }
        return Optional.ofNullable(coarser).filter(level -> zoom - level <= MAX_STRETCH);
    }

    @Override
    CompletableFuture<Optional<byte[]>> fetch(Tile tile) {
        return CompletableFuture.supplyAsync(() -> {
            try (Connection database = open();
                    PreparedStatement query = database.prepareStatement(
                            "SELECT tile_data FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?")) {
                query.setInt(1, tile.zoom());
                query.setInt(2, tile.column());
                query.setInt(3, flip(tile.zoom(), tile.row()));
                try (ResultSet found = query.executeQuery()) {
                    return found.next() ? Optional.ofNullable(found.getBytes(1)) : Optional.empty();
                }
            } catch (SQLException e) {
                throw unreadable(e);
            }
        });
    }

    /** MBTiles counts rows from the south, and XYZ from the north. */
    private static int flip(int zoom, int row) {
        return (1 << zoom) - 1 - row;
    }

    private Connection open() throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        // As a URI, so that a question mark in the name is not taken for the start of options.
        return config.createConnection("jdbc:sqlite:" + file.toUri());
    }

    private static Map<String, String> readMetadata(Connection database) throws SQLException {
        Map<String, String> metadata = new HashMap<>();
        try (Statement query = database.createStatement();
                ResultSet rows = query.executeQuery(
                        "SELECT name, value FROM metadata WHERE name IN ('format', 'attribution') AND value IS NOT NULL")) {
            while (rows.next()) {
                metadata.put(rows.getString(1), rows.getString(2));
            }
        }
        return metadata;
    }

    /** The metadata's minzoom and maxzoom are optional and say nothing of gaps, so each level is looked up. */
    private void readLevels(Connection database) throws SQLException {
        try (PreparedStatement query = database.prepareStatement("SELECT 1 FROM tiles WHERE zoom_level = ? LIMIT 1")) {
            for (int zoom = 0; zoom <= MAX_ZOOM; zoom++) {
                query.setInt(1, zoom);
                try (ResultSet found = query.executeQuery()) {
                    if (found.next()) {
                        levels.add(zoom);
                    }
                }
            }
        }
        if (levels.isEmpty()) {
            throw new BadMapInput(file.getFileName() + " holds no tiles.");
        }
    }

    private void checkFormat(Connection database, String format) throws SQLException {
        try (Statement query = database.createStatement();
                ResultSet first = query.executeQuery("SELECT hex(substr(tile_data, 1, 4)) FROM tiles LIMIT 1")) {
            String start = first.next() ? String.valueOf(first.getString(1)) : "";
            if (start.equals("89504E47") || start.startsWith("FFD8")) {
                return;
            }
            boolean vector = format.matches("pbf|mvt|.*vector.*") || start.startsWith("1F8B");
            throw new BadMapInput(file.getFileName() + " holds "
                    + (vector
                            ? "vector tiles"
                            : start.equals("52494646") ? "WebP tiles" : "tiles that are not pictures")
                    + ". The map reads raster tiles, in PNG or JPEG.");
        }
    }

    private Bounds readBounds(Connection database) throws SQLException {
        int zoom = levels.last();
        try (PreparedStatement query = database.prepareStatement(
                "SELECT min(tile_column), max(tile_row), max(tile_column), min(tile_row) FROM tiles WHERE zoom_level = ?")) {
            query.setInt(1, zoom);
            try (ResultSet corners = query.executeQuery()) {
                corners.next();
                Envelope area = Tile.xyz(zoom, corners.getInt(1), flip(zoom, corners.getInt(2)))
                        .viewport()
                        .envelope();
                area.expandToInclude(Tile.xyz(zoom, corners.getInt(3), flip(zoom, corners.getInt(4)))
                        .viewport()
                        .envelope());
                return Mercator.unproject(area);
            }
        }
    }

    private BadMapInput unreadable(SQLException failure) {
        int code = failure.getErrorCode();
        String why;
        if (code == SQLiteErrorCode.SQLITE_NOTADB.code) {
            why = " is not an MBTiles file: it is not an SQLite database.";
        } else if (code == SQLiteErrorCode.SQLITE_CORRUPT.code) {
            why = " is damaged, or was not copied to its end.";
        } else if (String.valueOf(failure.getMessage()).contains("no such")) {
            why = " is not an MBTiles file: it lacks the tables of tiles and metadata.";
        } else {
            why = " cannot be read: " + failure.getMessage();
        }
        return new BadMapInput(file.getFileName() + why);
    }

    /** An attribution may be HTML, with links. */
    private static String plainText(String html) {
        return html.replaceAll("<[^>]*>", "")
                .replace("&copy;", "©")
                .replace("&#169;", "©")
                .replace("&nbsp;", " ")
                .replace("&amp;", "&")
                .replaceAll("\\s+", " ")
                .strip();
    }
}

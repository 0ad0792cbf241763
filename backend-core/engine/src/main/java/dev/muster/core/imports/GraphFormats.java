package dev.muster.core.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.model.Refusal;
import dev.muster.core.text.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Recognises, from a file's first lines, the formats whose rows would pass for pairs of ids. */
final class GraphFormats {
    private static final int HEAD_BYTES = 64 * 1024;

    private record Format(String name, Pattern start) {
        Format(String name, String start) {
            this(name, Pattern.compile(start, Pattern.CASE_INSENSITIVE));
        }
    }

    private static final List<Format> NOT_EDGE_LISTS = List.of(
            new Format("a zip archive or a workbook", "PK\\x03\\x04"),
            new Format("XML, such as GraphML or GEXF", "<(\\?xml|graphml|gexf)\\b"),
            new Format("JSON", "\\[?\\s*\\{\\s*\"|\\[\\s*\\["),
            new Format("GML", "(creator \".*\\s+)?(version .*\\s+)?graph\\s*\\["),
            new Format("Graphviz DOT", "(strict )?(di)?graph\\b[^,;\\n]*\\{"),
            new Format("a Pajek network", "(%.*\\s+){0,50}\\*(vertices|network)\\b"),
            new Format("a dense Matrix Market array", "%%MatrixMarket\\s+matrix\\s+array"),
            new Format("a bipartite KONECT network, whose columns number different things", "% *bip\\s"));

    private GraphFormats() {}

    /**
     * Refuses a file that is not an edge list, unless the user has skipped its start. Returns how many lines to pass
     * over: those down to Matrix Market's size line, which gives the counts of rows, columns and entries.
     */
    static long linesAboveEdges(Path path, int skippedLines) throws IOException {
        String head;
        try (InputStream bytes = InputFile.open(path)) {
            head = new String(bytes.readNBytes(HEAD_BYTES), UTF_8).replace("\uFEFF", "");
        }
        if (skippedLines > 0) {
            return 0;
        }
        for (Format format : NOT_EDGE_LISTS) {
            if (format.start().matcher(head.stripLeading()).lookingAt()) {
                throw notAnEdgeList(path, format.name());
            }
        }
        List<String> lines = head.lines().map(String::strip).toList();
        if (!head.stripLeading().matches("(?is)%%?MatrixMarket.*")) {
            return 0;
        }
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at);
            // Network Repository turns the size line into a comment.
            if (line.matches("%?\\s*(\\d+)\\s+\\1\\s+\\d+")) {
                return at + 1L;
            } else if (line.matches("%\\s*\\d+(\\s+\\d+){2}")) {
                return 0;
            } else if (line.matches("\\d+(\\s+\\d+){2}")) {
                throw Refusal.badInput("Line " + (at + 1)
                        + " gives the size of a matrix that is not square, so its rows and"
                        + " columns may number different things. If both number users, give --skip " + (at + 1) + ".");
            } else if (!line.isEmpty() && !line.startsWith("%")) {
                break;
            }
        }
        return 0;
    }

    private static Refusal notAnEdgeList(Path path, String format) {
        return Refusal.badInput(
                path + " is " + format + ". Export the friendships as text with two user ids on each row.");
    }
}

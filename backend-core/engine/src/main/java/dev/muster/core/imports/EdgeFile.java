package dev.muster.core.imports;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.muster.core.model.Refusal;
import dev.muster.core.text.InputFile;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An edge list on disk, which can be read any number of times.
 *
 * @param size in bytes, once decompressed
 */
record EdgeFile(Path path, long size, long skippedLines) {
    /** The separator that means any run of spaces and tabs. */
    static final char SPACES = ' ';

    private static final long MAX_BYTES = 4L << 30;
    private static final int MAX_ROW_CHARS = 64 * 1024;

    /** What a spreadsheet leaves where a formula failed. At the start of a line it looks like a comment. */
    static final Pattern FAILED_FORMULA = Pattern.compile("#(N/A|NAME\\?|(DIV/0|NULL|NUM|REF|SPILL|VALUE)!)");

    private static final Pattern COMMENT = Pattern.compile("%%.*|(#|%|//)(\\s.*)?");
    private static final Pattern PERCENT_ENCODED = Pattern.compile("%[0-9A-F]{2}[^\\s\\d]\\S*");

    /** A row that is not blank or a comment, with each cell stripped. */
    record Row(long line, List<String> cells) {
        /** Empty past the row's end. */
        String cell(int column) {
            return column < cells.size() ? cells.get(column) : "";
        }

        int filled() {
            int filled = 0;
            for (String cell : cells) {
                filled += cell.isEmpty() ? 0 : 1;
            }
            return filled;
        }
    }

    static EdgeFile open(Path path, int skippedLines) {
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            throw Refusal.badInput(
                    path + " is not a file that can be read. A pipe will not do, because the file is checked first.");
        }
        try {
            long size = InputFile.size(path, MAX_BYTES);
            return new EdgeFile(path, size, Math.max(skippedLines, GraphFormats.linesAboveEdges(path, skippedLines)));
        } catch (InputFile.TooLarge e) {
            throw Refusal.badInput(path + " is over 4 GiB of text. Split it, and import each part.");
        } catch (IOException e) {
            throw Refusal.badInput("Cannot read " + path + ": " + e.getMessage());
        }
    }

    void read(char separator, Predicate<Row> reader) {
        read(separator, bytes -> {}, reader);
    }

    /** Gives each row to the reader, for as long as that answers true. {@code position} hears how far it has read. */
    void read(char separator, LongConsumer position, Predicate<Row> reader) {
        long line = 0;
        try (InputStream bytes = new Counting(InputFile.open(path), position);
                CsvReader<CsvRecord> csv = CsvReader.builder()
                        .fieldSeparator(separator)
                        .commentStrategy(CommentStrategy.READ)
                        .detectBomHeader(true)
                        .allowExtraFields(true)
                        .allowMissingFields(true)
                        .allowExtraCharsAfterClosingQuote(separator == SPACES)
                        .skipEmptyLines(false)
                        .trimWhitespacesAroundQuotes(separator != SPACES)
                        .maxBufferSize(MAX_ROW_CHARS)
                        .ofCsvRecord(bytes)) {
            boolean inTable = false;
            for (CsvRecord record : csv) {
                line = record.getStartingLineNumber();
                Row row = new Row(line, cells(record, separator));
                if (line > skippedLines && row.filled() > 0 && !isComment(row, inTable && separator != SPACES)) {
                    inTable = true;
                    if (!reader.test(row)) {
                        return;
                    }
                }
            }
        } catch (CsvParseException e) {
            throw Refusal.badInput("Line " + (line + 1) + " cannot be read: it has a stray quote, or is over "
                    + MAX_ROW_CHARS / 1024 + " KiB.");
        } catch (IOException | UncheckedIOException e) {
            throw Refusal.badInput("Cannot read " + path + ": " + e.getMessage());
        }
    }

    /** The first rows, up to any that cannot be read with this separator. */
    List<Row> sample(char separator, int most) {
        List<Row> rows = new ArrayList<>();
        try {
            read(separator, row -> rows.add(row) && rows.size() < most);
        } catch (Refusal reportedIfThisSeparatorIsChosen) {
            // The rows before the unreadable one are enough for a sample.
        }
        return rows;
    }

    /** A line's cells. A line that starts with {@code #} has none. */
    private static List<String> cells(CsvRecord record, char separator) {
        if (record.isComment()) {
            Matcher failed = FAILED_FORMULA.matcher("#" + record.getField(0));
            return failed.lookingAt() ? List.of(failed.group(), failed.group()) : List.of();
        }
        List<String> cells = new ArrayList<>();
        for (String field : record.getFields()) {
            // Files that were joined keep the byte order mark of each part.
            String text = field.startsWith("\uFEFF") ? field.substring(1) : field;
            if (separator != SPACES) {
                cells.add(text.strip());
            } else {
                Arrays.stream(text.split("\t", -1))
                        .map(String::strip)
                        .filter(cell -> !cell.isEmpty())
                        .forEach(cells::add);
            }
        }
        return cells;
    }

    /** Graph collections comment with {@code %}, with or without a space. But an id may start with it too. */
    private static boolean isComment(Row row, boolean amongDelimitedRows) {
        String first = row.cell(0);
        if (!first.startsWith("%") && !first.startsWith("#") && !first.startsWith("//")) {
            return false;
        }
        return COMMENT.matcher(first).matches()
                || (first.startsWith("%")
                        && (row.filled() < 2
                                || !(amongDelimitedRows
                                        || PERCENT_ENCODED.matcher(first).matches())));
    }

    private static final class Counting extends FilterInputStream {
        private final LongConsumer position;
        private long count;

        Counting(InputStream bytes, LongConsumer position) {
            super(bytes);
            this.position = position;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int read = super.read(buffer, offset, length);
            count += Math.max(0, read);
            position.accept(count);
            return read;
        }
    }
}

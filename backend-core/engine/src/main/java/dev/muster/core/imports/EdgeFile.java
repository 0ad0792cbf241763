package dev.muster.core.imports;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.muster.core.model.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An edge list on disk, which can be read any number of times. */
record EdgeFile(Path path, int skippedLines) {
    /** The separator that means any run of spaces. */
    static final char SPACES = ' ';

    private static final long MAX_BYTES = 4L << 30;
    private static final int MAX_ROW_CHARS = 64 * 1024;

    /** What a spreadsheet leaves where a formula failed. At the start of a line it looks like a comment. */
    static final Pattern FAILED_FORMULA = Pattern.compile("#(N/A|NAME\\?|(DIV/0|NULL|NUM|REF|SPILL|VALUE)!)");

    /** A row that is not blank or a comment, with each cell stripped. */
    record Row(long line, List<String> cells) {
        /** Empty past the row's end. */
        String cell(int column) {
            return column < cells.size() ? cells.get(column) : "";
        }

        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
        }
    }

    EdgeFile {
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            throw Refusal.badInput(
                    path + " is not a file that can be read. A pipe will not do, because the file is checked first.");
        } else if (path.toFile().length() > MAX_BYTES) {
            throw Refusal.badInput(path + " is over 4 GiB. Split it, and import each part.");
        }
    }

    /** Gives each row to the reader, for as long as that answers true. */
    void read(char separator, Predicate<Row> reader) {
        long line = 0;
        try (CsvReader<CsvRecord> csv = CsvReader.builder()
                .fieldSeparator(separator)
                .commentStrategy(CommentStrategy.READ)
                .detectBomHeader(true)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .skipEmptyLines(false)
                .trimWhitespacesAroundQuotes(separator != SPACES)
                .maxBufferSize(MAX_ROW_CHARS)
                .ofCsvRecord(path)) {
            for (CsvRecord record : csv) {
                line = record.getStartingLineNumber();
                Row row = new Row(
                        line,
                        cells(record).stream()
                                .map(String::strip)
                                .filter(cell -> separator != SPACES || !cell.isEmpty())
                                .toList());
                if (line > skippedLines && row.filled() > 0 && !reader.test(row)) {
                    return;
                }
            }
        } catch (CsvParseException e) {
            throw Refusal.badInput("Line " + (line + 1) + " cannot be read: it has a stray quote, or is over "
                    + MAX_ROW_CHARS / 1024 + " KiB.");
        } catch (IOException | UncheckedIOException e) {
            throw Refusal.badInput("Cannot read " + path + ": " + e.getMessage());
        }
    }

    /** A line's cells. A comment has none. */
    private static List<String> cells(CsvRecord record) {
        if (!record.isComment()) {
            return record.getFields();
        }
        Matcher failed = FAILED_FORMULA.matcher("#" + record.getField(0));
        return failed.lookingAt() ? List.of(failed.group(), failed.group()) : List.of();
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
}

package dev.muster.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Rows as text that a spreadsheet opens. A cell that starts like a formula is marked as text with an apostrophe, unless
 * it is a plain negative number.
 */
public final class Spreadsheet {
    private static final Pattern FORMULA = Pattern.compile("^(?!-\\d+(\\.\\d+(E-\\d+)?)?\\z)(?=\\s*[=+\\-@]|[\\t\\r])");

    private Spreadsheet() {}

    public static String write(List<List<String>> rows, char separator) {
        StringWriter text = new StringWriter();
        try (CsvWriter csv = CsvWriter.builder().fieldSeparator(separator).build(text)) {
            rows.forEach(row -> csv.writeRecord(row.stream()
                    .map(cell -> FORMULA.matcher(cell).replaceFirst("'"))
                    .toList()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** With the byte order mark from which Excel knows UTF-8. */
    public static byte[] file(List<List<String>> rows) {
        return ('\uFEFF' + write(rows, ',')).getBytes(UTF_8);
    }

    public static void save(List<List<String>> rows, Path file) {
        try {
            Files.write(file, file(rows));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write " + file + ".", e);
        }
    }
}

package dev.muster.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpreadsheetTest {
    @Test
    void cellThatStartsLikeAFormulaStaysText(@TempDir Path folder) {
        Path file = folder.resolve("rows.csv");
        Spreadsheet.save(
                List.of(List.of("=1+1", "@x:example.org", " -2", "-2+3", "-0.5", "a=b", "say \"é\", twice")), file);
        assertThat(file)
                .content(UTF_8)
                .isEqualTo("\uFEFF'=1+1,'@x:example.org,' -2,'-2+3,-0.5,a=b,\"say \"\"é\"\", twice\"\r\n");
    }
}

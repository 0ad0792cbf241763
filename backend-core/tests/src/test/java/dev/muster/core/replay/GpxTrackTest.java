package dev.muster.core.replay;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.testing.Gzip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GpxTrackTest {
    private static final String GPX = """
            <?xml version="1.0" encoding="UTF-8"?>
            <gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><trk><name>Tour</name><trkseg>
            <trkpt lat="52.1" lon="4.3"><time>2021-06-07T08:00:00Z</time></trkpt>
            <trkpt lat="52.101" lon="4.3"><time>2021-06-07T08:00:10Z</time></trkpt>
            <trkpt lat="52.102" lon="4.3"><time>2021-06-07T08:00:20Z</time></trkpt>
            <trkpt lat="52.103" lon="4.3"><time>2021-06-07T08:00:30Z</time></trkpt>
            </trkseg></trk></gpx>
            """;
    private static final String WHOLE = "0:52.1 10:52.101 20:52.102 30:52.103";

    @TempDir
    Path folder;

    private final List<String> warnings = new ArrayList<>();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <?xml                | `   <?xml`
            <?xml                | `\uFEFF <?xml`
            Tour                 | Fish & chips &nbsp; &#1;
            </gpx>               | </gpx> and a log line
            <name>Tour</name>    | <gpxx:Color>red</gpxx:Color>
            08:00:10Z            | 10:00:10+0200
            08:00:10Z            | 05:00:10-03
            08:00:10Z            | 08:00:10,000z
            08:00:10Z            | 08:00:10+00:00Z
            08:00:10Z            | 09:00:10+01:00[Europe/London]
            2021-06-07T08:00:10Z | 2021/6/7 08:00:10 UTC
            2021-06-07T08:00:10Z | 20210607T080010Z
            2021-06-07T08:00:10Z | <![CDATA[2021-06-07T08:00:10Z]]>
            "52.101"             | " 52,101 "
            """)
    void harmlessBlemishChangesNothing(String clean, String blemished) throws IOException {
        assertThat(read(GPX.replace(clean, blemished))).isEqualTo(WHOLE);
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lat="52.101" lon="4.3"            | lat="" lon=""         | no position
            lat="52.101" lon="4.3"            | lat="0.0" lon="0.0"   | 0, 0
            lat="52.101"                      | lat="NaN"             | latitude
            lat="52.101"                      | lat="91"              | latitude
            lat="52.101"                      | lat="north"           | degrees
            lat="52.101"                      | lat="-52.101"         | too far
            <time>2021-06-07T08:00:10Z</time> | <ele>3</ele>          | no time
            2021-06-07T08:00:10Z              | 07/06/2021 08:00:10   | ISO 8601
            2021-06-07T08:00:10Z              | 2021-13-07T08:00:10Z  | ISO 8601
            2021-06-07T08:00:10Z              | 0001-01-01T00:00:00Z  | far from the others
            2021-06-07T08:00:10Z              | 2021-06-07T10:00:10Z  | far from the others
            """)
    void badPointIsSkippedAndNamed(String clean, String blemished, String why) throws IOException {
        assertThat(read(GPX.replace(clean, blemished))).isEqualTo("0:52.1 20:52.102 30:52.103");
        assertThat(warnings).singleElement().asString().contains("Skipped 1 of the 4 points", "Point 2", why);
    }

    @Test
    void wrongClockAtEitherEndIsSkipped() throws IOException {
        assertThat(read(GPX.replace("2021-06-07T08:00:00Z", "1970-01-01T00:00:00Z")))
                .isEqualTo("0:52.101 10:52.102 20:52.103");
        assertThat(read(GPX.replace("2021-06-07T08:00:30Z", "2021-07-07T08:00:30Z")))
                .isEqualTo("0:52.1 10:52.101 20:52.102");
        assertThat(read(GPX.replaceAll("2021-06-07(T08:00:[01])", "2001-10-22$1")))
                .isEqualTo("0:52.102 10:52.103");
    }

    @Test
    void tourOfTwoDaysPlaysWholeAndItsPauseIsNamed() throws IOException {
        assertThat(read(GPX.replaceAll("07(T08:00:[23])", "08$1")))
                .isEqualTo("0:52.1 10:52.101 86420:52.102 86430:52.103");
        assertThat(warnings).singleElement().asString().contains("after point 2", "--every");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<trkpt lat=\"52.103\"", "03\" lon", ":30Z"})
    void fileThatIsCutShortPlaysUpToTheCut(String cutAt) throws IOException {
        assertThat(read(GPX.substring(0, GPX.indexOf(cutAt)))).isEqualTo("0:52.1 10:52.101 20:52.102");
        assertThat(warnings).first().asString().contains("cut short");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<time>2000-01-01T00:00:00Z</time>", "<time>noon</time>", ""})
    void traceWithoutUsableTimesNeedsEvery(String time) throws IOException {
        Path file = Files.writeString(folder.resolve("a.gpx"), GPX.replaceAll("<time>.*</time>", time));

        assertThatThrownBy(() -> GpxTrack.read(file, null, warnings::add))
                .hasMessageContainingAll("4 of the 4 points", "--every");
        assertThat(words(GpxTrack.read(file, ofSeconds(10), warnings::add))).isEqualTo(WHOLE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "ISO-8859-1"})
    void otherEncodingIsRead(String encoding) throws IOException {
        Path file = Files.write(
                folder.resolve("a.gpx"),
                GPX.replace("UTF-8", encoding).replace("Tour", "Café").getBytes(encoding));

        assertThat(words(GpxTrack.read(file, null, warnings::add))).isEqualTo(WHOLE);
        assertThat(warnings).isEmpty();
    }

    @Test
    void gzipIsReadUpToTheSameLimit() throws IOException {
        Path large = Gzip.write(folder.resolve("large.gpx.gz"), GPX + " ".repeat(32 << 20));

        assertThat(words(GpxTrack.read(Gzip.write(folder.resolve("a.gpx.gz"), GPX), null, warnings::add)))
                .isEqualTo(WHOLE);
        assertThatThrownBy(() -> GpxTrack.read(large, null, warnings::add)).hasMessageContaining("32 MiB");
    }

    private String read(String gpx) throws IOException {
        return words(GpxTrack.read(Files.writeString(folder.resolve("a.gpx"), gpx), null, warnings::add));
    }

    private static String words(GpxTrack track) {
        return track.fixes().stream()
                .map(fix -> fix.after().toSeconds() + ":" + fix.position().latitude())
                .collect(Collectors.joining(" "));
    }
}

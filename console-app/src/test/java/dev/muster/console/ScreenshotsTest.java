package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the manual, {@code docs/images} and {@code scripts/screenshots} in agreement, so that no picture is made by hand. */
class ScreenshotsTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final Path IMAGES = ROOT.resolve("docs/images");
    private static final Pattern IMAGE_LINK = Pattern.compile("(?:!\\[[^]]*]\\(|<img [^>]*src=\")([^)\"\\s]+)");

    /** The script has the JavaScript client take this one. */
    private static final String EXAMPLE_APP = "try.png";

    private final List<Path> scripted = Stream.concat(
                    Arrays.stream(Screenshots.Picture.values()).map(Screenshots.Picture::fileName),
                    Stream.of(EXAMPLE_APP))
            .map(IMAGES::resolve)
            .toList();

    @Test
    void manualLinksToExactlyThePicturesThatTheScriptTakes() throws IOException {
        Set<Path> linked = new HashSet<>();
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            for (Path page : Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList()) {
                IMAGE_LINK
                        .matcher(Files.readString(page))
                        .results()
                        .forEach(link ->
                                linked.add(page.resolveSibling(link.group(1)).normalize()));
            }
        }

        assertThat(linked).containsExactlyInAnyOrderElementsOf(scripted);
    }

    @Test
    void imagesFolderHoldsExactlyThePicturesThatTheScriptTakes() throws IOException {
        try (Stream<Path> files = Files.list(IMAGES)) {
            assertThat(files.filter(file -> !file.getFileName().toString().startsWith(".")))
                    .containsExactlyInAnyOrderElementsOf(scripted);
        }
    }
}

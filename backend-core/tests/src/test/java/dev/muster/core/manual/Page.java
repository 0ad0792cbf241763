package dev.muster.core.manual;

import dev.muster.core.testing.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One Markdown page of the manual. */
record Page(Path file, String text) {
    private static final Pattern FENCED =
            Pattern.compile("(?ms)^[ \\t]*(```+|~~~+) *(\\S*)[^\\n]*\\n(.*?)^[ \\t]*\\1$");
    private static final Pattern CODE_SPAN = Pattern.compile("`([^`\\n]+)`");
    private static final Pattern HEADING = Pattern.compile("(?m)^#{1,6} +(.+)$");

    /** What comes before the target of an inline link or image, a reference definition, or an HTML link or image. */
    private static final Pattern LINK = Pattern.compile("(?m)(?:]\\( *|^\\[[^]]+]: *|\\b(?:href|src)=\")([^\\s)\"]*)");

    record Block(String language, String code) {}

    /** Returns README.md and every page under docs. */
    static List<Page> all() {
        try (Stream<Path> docs = Files.walk(Checkout.DOCS)) {
            return Stream.concat(Stream.of(Checkout.ROOT.resolve("README.md")), docs.sorted())
                    .filter(file -> file.toString().endsWith(".md"))
                    .map(Page::read)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Page read(Path file) {
        try {
            return new Page(file, Files.readString(file).replace("\r\n", "\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Block> blocks() {
        return FENCED.matcher(text)
                .results()
                .map(block -> new Block(block.group(2), block.group(3)))
                .toList();
    }

    List<String> codeSpans() {
        return CODE_SPAN.matcher(prose()).results().map(span -> span.group(1)).toList();
    }

    List<String> links() {
        return LINK.matcher(CODE_SPAN.matcher(prose()).replaceAll(""))
                .results()
                .map(link -> link.group(1))
                .toList();
    }

    /** Returns the anchors that GitHub gives the headings. A repeated heading gets a number. */
    Set<String> anchors() {
        Set<String> anchors = new LinkedHashSet<>();
        HEADING.matcher(prose()).results().forEach(heading -> {
            String slug = heading.group(1)
                    .strip()
                    .replaceAll("]\\([^)]*\\)", "")
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N} _-]", "")
                    .replace(' ', '-');
            String anchor = slug;
            for (int repeat = 1; !anchors.add(anchor); repeat++) {
                anchor = slug + "-" + repeat;
            }
        });
        return anchors;
    }

    private String prose() {
        return FENCED.matcher(text).replaceAll("");
    }

    @Override
    public String toString() {
        return Checkout.ROOT.relativize(file).toString();
    }
}

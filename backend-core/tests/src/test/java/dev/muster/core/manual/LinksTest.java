package dev.muster.core.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.testing.Checkout;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The release archives hold README.md and docs, and none of the source, so every link must work within those. */
class LinksTest {
    private static final Path README = Checkout.ROOT.resolve("README.md");

    @Test
    void everyLinkLeadsToAFileAndHeadingOfTheManual() {
        assertThat(Page.read(README).links()).contains("docs/glossary.md", "docs/images/overview.png");
        assertThat(Page.all().stream().flatMap(page -> brokenLinks(page).stream()))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "[a](docs/nowhere.md), no such file",
        "![a](docs/images/nothing.png), no such file",
        "[a]: docs/nowhere.md, no such file",
        "[a](docs/glossary.md#nothing), no such heading",
        "[a](#nothing), no such heading",
        "[a](pom.xml), outside the manual",
        "[a](docs/../scripts/run), outside the manual"
    })
    void brokenLinkIsReported(String markdown, String problem) {
        assertThat(brokenLinks(new Page(README, markdown)))
                .singleElement()
                .asString()
                .contains(problem);
    }

    private static List<String> brokenLinks(Page page) {
        return page.links().stream()
                .flatMap(link -> problem(page, URI.create(link)).map(why -> page + ": " + link + ": " + why).stream())
                .toList();
    }

    /** A link to the web works from an archive too, and is not followed. */
    private static Optional<String> problem(Page page, URI link) {
        if (link.isAbsolute()) {
            return link.getScheme().matches("https?") ? Optional.empty() : Optional.of("outside the manual");
        }
        Path target = link.getPath().isEmpty()
                ? page.file()
                : page.file().resolveSibling(link.getPath()).normalize();
        if (!target.equals(README) && !target.startsWith(Checkout.DOCS)) {
            return Optional.of("outside the manual");
        } else if (!Files.exists(target)) {
            return Optional.of("no such file");
        } else if (link.getFragment() != null && !Page.read(target).anchors().contains(link.getFragment())) {
            return Optional.of("no such heading");
        }
        return Optional.empty();
    }
}

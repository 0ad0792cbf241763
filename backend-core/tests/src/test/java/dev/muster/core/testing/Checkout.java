package dev.muster.core.testing;

import java.net.URI;
import java.nio.file.Path;

/** Where tests find the repository's own files. */
public final class Checkout {
    /** Found from the compiled tests, in {@code backend-core/tests/target/test-classes}, so any working folder will do. */
    public static final Path ROOT = compiledTests().resolve("../../../..").normalize();

    public static final Path DOCS = ROOT.resolve("docs");
    public static final Path EXAMPLES = ROOT.resolve("backend-core/tools/src/main/dist/examples");
    public static final Path ENGINE = ROOT.resolve("backend-core/engine/src/main");

    private Checkout() {}

    private static Path compiledTests() {
        return Path.of(URI.create(Checkout.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
    }
}

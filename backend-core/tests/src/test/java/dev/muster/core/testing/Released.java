package dev.muster.core.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The latest release, as {@code scripts/build-released} leaves it. */
public final class Released {
    private static final Path BUILD = Checkout.ROOT.resolve("target/released/backend-core/target");

    private Released() {}

    public static String classPath() {
        try {
            return BUILD.resolve("classes").toAbsolutePath()
                    + File.pathSeparator
                    + Files.readString(BUILD.resolve("classpath.txt"));
        } catch (IOException e) {
            throw new IllegalStateException("The release is not built. Run scripts/build-released.", e);
        }
    }
}

package dev.muster.core.testing;

import dev.muster.core.node.Closer;

/** Closes resources that tests share, when the JVM exits. */
public final class AtExit {
    private static final Closer SHARED = new Closer();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(SHARED::close));
    }

    private AtExit() {}

    public static <T extends AutoCloseable> T close(T part) {
        return SHARED.add(part);
    }
}

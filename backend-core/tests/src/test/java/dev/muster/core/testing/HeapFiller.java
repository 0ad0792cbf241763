package dev.muster.core.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** A leak, for a child process: it fills the heap, keeps all of it, and swallows the error. */
public final class HeapFiller {
    private static volatile Object[] kept = {};

    private HeapFiller() {}

    public static void fillOnceExists(Path cue) {
        while (!Files.exists(cue)) {
            LockSupport.parkNanos(10_000_000);
        }
        try {
            while (true) {
                kept = new Object[] {kept, new byte[8_192]};
            }
        } catch (OutOfMemoryError swallowed) {
            // The node has to find out for itself.
        }
    }
}

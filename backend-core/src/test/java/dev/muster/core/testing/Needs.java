package dev.muster.core.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.sim.LocalRedis;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Assumptions;

/** Leaves a test out when its server is not installed, and says so. Under {@code scripts/test} that fails the run. */
public final class Needs {
    private static final Set<String> SAID = ConcurrentHashMap.newKeySet();

    /** The build hides what tests write to System.err. */
    private static final PrintStream TERMINAL = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

    private Needs() {}

    public static void redis() {
        server("redis-server", LocalRedis.isInstalled());
    }

    public static void cassandra() {
        server("Cassandra", LocalCassandra.isFetched());
    }

    private static void server(String name, boolean present) {
        String words = "LEFT OUT: the tests that need " + name
                + ", which is not installed. scripts/test installs it and runs them.";
        if (!present && SAID.add(name)) {
            TERMINAL.println(words);
        }
        Assumptions.assumeTrue(present, words);
    }
}

package dev.muster.core.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.local.ChildProcess;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Freezes a process that a test started, as a long pause or a suspended machine would, and thaws it. */
public final class Signals {
    private Signals() {}

    public static void freeze(ChildProcess process) {
        send("STOP", process);
    }

    public static void thaw(ChildProcess process) {
        send("CONT", process);
    }

    private static void send(String signal, ChildProcess process) {
        try {
            assertThat(new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid())
                            .start()
                            .onExit()
                            .join()
                            .exitValue())
                    .isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.muster.core.testing;

import java.util.List;
import java.util.stream.Stream;

/** Options for the JVMs that tests start. They are short-lived, so most of their cost is in starting. */
final class JvmOptions {
    private static final List<String> QUICK_START = List.of(
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote");

    private JvmOptions() {}

    static List<String> quickStart(String... more) {
        return Stream.concat(QUICK_START.stream(), Stream.of(more)).toList();
    }
}

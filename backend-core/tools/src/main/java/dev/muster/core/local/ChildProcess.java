package dev.muster.core.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A process that this one started, with its output in a file. A shutdown hook kills it if it is still running when this
 * process exits.
 */
public final class ChildProcess implements AutoCloseable {
    private static final long STOP_TIMEOUT_SECONDS = 20;

    private final Process process;
    private final Path log;
    private final Thread atExit;

    private ChildProcess(Process process, Path log) {
        this.process = process;
        this.log = log;
        atExit = new Thread(process::destroyForcibly);
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    public static ChildProcess start(List<String> command, Map<String, String> environment, Path log) {
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        // This process's own Muster settings and secrets are for another deployment than the child's.
        builder.environment().keySet().removeIf(name -> name.startsWith("MUSTER_"));
        builder.environment().putAll(environment);
        try {
            return new ChildProcess(builder.start(), log);
        } catch (IOException e) {
            throw new Refusal(Refusal.Code.NOT_FOUND, "Cannot start " + command.get(0) + ": " + e.getMessage());
        }
    }

    /**
     * Returns the command that runs a class on this process's Java. A class path among the options wins over this
     * process's.
     */
    public static List<String> java(List<String> options, String mainClass, List<String> arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Stream.of(
                        List.of(java, "-cp", System.getProperty("java.class.path")),
                        options,
                        List.of(mainClass),
                        arguments)
                .flatMap(List::stream)
                .toList();
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Waits until the process has printed a match for the pattern, and fails with its output if it ends or takes too long.
     */
    public MatchResult awaitOutput(String pattern, Duration timeout) {
        Pattern wanted = Pattern.compile(pattern);
        Polling.until(timeout, () -> !isAlive() || wanted.matcher(output()).find());
        return wanted.matcher(output())
                .results()
                .findFirst()
                .orElseThrow(() -> new Unavailable("A process did not get ready. It printed:\n" + output()));
    }

    /** Stops it where it is, as a long pause or a suspended machine would. It needs a Unix shell. */
    public void freeze() {
        signal("STOP");
    }

    public void thaw() {
        signal("CONT");
    }

    private void signal(String name) {
        try {
            if (new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid())
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    != 0) {
                throw new Refusal(Refusal.Code.CONFLICT, "Process " + pid() + " is not running.");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Asks it to stop, as Ctrl+C would, and returns its exit code. */
    public int stop() {
        process.destroy();
        Polling.until(ofSeconds(STOP_TIMEOUT_SECONDS), () -> !isAlive());
        close();
        return process.exitValue();
    }

    /** Kills it, with no chance to clean up. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        try {
            Runtime.getRuntime().removeShutdownHook(atExit);
        } catch (IllegalStateException alreadyExiting) {
            // The hook will find nothing left to do.
        }
    }
}

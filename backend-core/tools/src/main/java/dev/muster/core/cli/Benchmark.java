package dev.muster.core.cli;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that runs a benchmark, reports its progress, and prints the result as a table or as JSON. */
abstract class Benchmark<R> implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    abstract R measure(Consumer<String> progress);

    abstract TextTable table(R result);

    @Override
    public Integer call() {
        CommandLine commandLine = requireNonNull(command).commandLine();
        R result = measure(commandLine.getErr()::println);
        commandLine
                .getOut()
                .println(json ? Json.write(result) : table(result).toString().strip());
        return Exit.DONE;
    }

    static int atLeast(int minimum, int value, String option) {
        if (value < minimum) {
            throw Refusal.badInput(option + " must be " + minimum + " or more.");
        }
        return value;
    }

    static Duration atLeastASecond(Duration value, String option) {
        if (value.toSeconds() < 1) {
            throw Refusal.badInput(option + " must be 1s or more.");
        }
        return value;
    }
}

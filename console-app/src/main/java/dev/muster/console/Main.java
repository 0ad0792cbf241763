package dev.muster.console;

import dev.muster.core.cli.Muster;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The entry point for both the console and the terminal commands. It does not extend {@code Application}, because that
 * would need a display even for the commands.
 */
public final class Main {
    private static final Set<String> TOP_LEVEL_FLAGS = Set.of("-h", "--help", "-V", "--version");

    private Main() {}

    public static void main(String... arguments) {
        Muster.configureLogs();
        List<String> allArguments = new ArrayList<>(List.of(arguments));
        if (allArguments.isEmpty()
                || (allArguments.get(0).startsWith("-") && !TOP_LEVEL_FLAGS.contains(allArguments.get(0)))) {
            allArguments.add(0, "console");
        }
        System.exit(
                Muster.commandLine(System.getenv(), new ConsoleCommand()).execute(allArguments.toArray(String[]::new)));
    }
}

package dev.muster.console;

import dev.muster.core.cli.Muster;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The whole program: the headless commands, and the console. It does not extend Application, which would need a display. */
public final class Main {
    private static final Set<String> ABOUT_THE_PROGRAM = Set.of("-h", "--help", "-V", "--version");

    private Main() {}

    public static void main(String... arguments) {
        Muster.configureLogs();
        List<String> words = new ArrayList<>(List.of(arguments));
        if (words.isEmpty() || (words.get(0).startsWith("-") && !ABOUT_THE_PROGRAM.contains(words.get(0)))) {
            words.add(0, "console");
        }
        System.exit(Muster.commandLine(System.getenv(), new ConsoleCommand()).execute(words.toArray(String[]::new)));
    }
}

package dev.muster.core.cli;

import dev.muster.core.model.Refusal;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Takes the place of {@code muster console} in the server build, and says where the console is. Help does not list it. */
@Command(
        name = MissingConsoleCommand.NAME,
        hidden = true,
        customSynopsis = "muster console",
        description = MissingConsoleCommand.MESSAGE)
final class MissingConsoleCommand implements Callable<Integer> {
    static final String NAME = "console";
    static final String MESSAGE = "The console and the demo need the desktop archive (muster-desktop)."
            + " This is the server archive. muster --help lists its commands.";

    /** Flags that only the console has. In the desktop build they may come without the word "console". */
    private static final Set<String> CONSOLE_FLAGS = Set.of("--demo", "--local", "--profile", "--screen", "--theme");

    static boolean isImpliedBy(String[] arguments) {
        return arguments.length > 0 && CONSOLE_FLAGS.contains(arguments[0].replaceFirst("=.*", ""));
    }

    static Refusal refusal() {
        return Refusal.badInput(MESSAGE);
    }

    @Override
    public Integer call() {
        throw refusal();
    }
}

package dev.muster.core.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.cli.Muster;
import dev.muster.core.node.Settings;
import dev.muster.core.testing.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/**
 * The command line that the manual describes. The console is built after this module, so its flags are read from
 * {@code surface.txt}, which the console's own tests keep equal to the real command.
 */
final class DesktopCommandLine {
    private static final Path SURFACE =
            Checkout.ROOT.resolve("console-app/src/test/resources/dev/muster/console/surface.txt");
    private static final String CONSOLE_FLAG = "command muster console ";
    private static final List<String> STANDARD_FLAGS = List.of("--help", "--version");

    private DesktopCommandLine() {}

    static CommandLine create() {
        CommandSpec console = CommandSpec.create().name("console");
        try {
            Files.readAllLines(SURFACE).stream()
                    .filter(line -> line.startsWith(CONSOLE_FLAG))
                    .map(line -> line.substring(CONSOLE_FLAG.length()))
                    .filter(flag -> !STANDARD_FLAGS.contains(flag))
                    .forEach(flag -> console.addOption(OptionSpec.builder(flag)
                            .arity("0..1")
                            .type(List.class)
                            .auxiliaryTypes(String.class)
                            .build()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Muster.commandLine(Map.of(), new CommandLine(console));
    }

    /** Fails on a wrong command, flag, value or setting, and runs nothing. Returns the innermost command's part. */
    static ParseResult parse(List<String> arguments) {
        List<String> words = new ArrayList<>(arguments);
        if (words.isEmpty() || (words.get(0).startsWith("-") && !STANDARD_FLAGS.contains(words.get(0)))) {
            words.add(0, "console");
        }
        ParseResult parsed = create().parseArgs(words.toArray(String[]::new));
        // With --help, the parser keeps what it does not know instead of failing.
        assertThat(parsed.unmatched()).isEmpty();
        while (parsed.hasSubcommand()) {
            parsed = parsed.subcommand();
            assertThat(parsed.unmatched()).isEmpty();
        }
        if (!parsed.commandSpec().name().equals("console")) {
            Settings.of(parsed.matchedOptionValue("--set", Map.of()));
        }
        return parsed;
    }
}

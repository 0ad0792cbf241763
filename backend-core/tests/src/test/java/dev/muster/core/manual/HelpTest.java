package dev.muster.core.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** What {@code --help} prints for each command but the console, which is in another module. */
class HelpTest {
    static Stream<Named<CommandSpec>> commands() {
        return withSubcommands(DesktopCommandLine.create())
                .map(CommandLine::getCommandSpec)
                .filter(command -> !command.name().equals("console"))
                .map(command -> Named.of(command.qualifiedName(), command));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("commands")
    void commandShowsExamplesOfItselfThatParse(CommandSpec command) {
        assertThat(examples(command)).isNotEmpty().allSatisfy(example -> {
            String inner = example.replaceFirst("^source <\\((.*)\\)$", "$1").replace("COMMAND", "status");
            ShellLine line = ShellLine.parse(inner, substitution -> "");
            assertThat(inner).startsWith(command.qualifiedName());
            DesktopCommandLine.parse(line.arguments());
        });
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("commands")
    void everyFlagSaysMoreThanItsDefault(CommandSpec command) {
        assertThat(command.args())
                .allSatisfy(flag -> assertThat(String.join(" ", flag.description()))
                        .isNotBlank()
                        .doesNotStartWith("Default"));
    }

    @Test
    void buildWithAConsoleOffersTheDemo() {
        assertThat(examples(DesktopCommandLine.create().getCommandSpec())).contains("muster --demo");
    }

    private static List<String> examples(CommandSpec command) {
        return String.join("\n", command.usageMessage().footer())
                .replace("%n", "\n")
                .replaceFirst("Examples?:", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
    }

    private static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(HelpTest::withSubcommands));
    }
}

package dev.muster.core.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.testing.Cli;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command line as the server archive has it, with no console. */
class ServerBuildTest {
    @Test
    void helpAndCompletionOfferNeitherTheConsoleNorTheDemo() {
        assertThat(run("--help").out()).contains("muster node").doesNotContain("console", "--demo");
        assertThat(run("completion").out()).contains("_picocli_muster_node").doesNotContain("_picocli_muster_console");
    }

    @ParameterizedTest
    @ValueSource(strings = {"console", "console --redis redis-1:6379", "--demo", "--local", "--profile=production"})
    void askingForTheConsoleNamesTheDesktopArchive(String command) {
        Cli refused = run(command);

        assertThat(refused.err()).contains("need the desktop archive");
        assertThat(refused.code()).isEqualTo(Exit.BAD_INPUT);
    }

    @Test
    void helpOfTheConsoleNamesTheDesktopArchive() {
        assertThat(run("console --help").out()).contains("need the desktop archive");
    }

    @Test
    void otherMistakesAreStillNamed() {
        assertThat(run("status --demo").err()).contains("Unknown option: '--demo'");
    }

    private static Cli run(String command) {
        return Cli.run(Map.of(), List.of(command.split(" ", -1)));
    }
}

package dev.muster.core.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.local.ChildProcess;
import dev.muster.core.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertRulesTest {
    private static final Path RULES = Checkout.EXAMPLES.resolve("alerts.yml");

    @Test
    void rulesNameOnlyMetricsThatExist() throws IOException {
        Telemetry judge = new Telemetry();
        judge.setHealth(new Telemetry.HealthGauge(2, Map.of("flapping", "warning")));
        List<String> served = judge.prometheus()
                .get()
                .lines()
                .map(line -> line.replaceFirst("[ {].*", ""))
                .toList();

        assertThat(Pattern.compile("muster_\\w+")
                        .matcher(Files.readString(RULES))
                        .results()
                        .map(MatchResult::group))
                .isNotEmpty()
                .isSubsetOf(served);
    }

    @Test
    @Tag("heavy")
    void promtoolAcceptsThem(@TempDir Path folder) {
        try (ChildProcess promtool = ChildProcess.start(
                List.of("promtool", "check", "rules", RULES.toString()), Map.of(), folder.resolve("log"))) {
            await().until(() -> !promtool.isAlive());
            assertThat(promtool.stop()).as(promtool.output()).isZero();
        }
    }
}

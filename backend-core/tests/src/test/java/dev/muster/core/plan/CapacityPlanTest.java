package dev.muster.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.muster.core.testing.Checkout;
import dev.muster.core.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityPlanTest {
    @Test
    void manualShowsWhatTheCommandPrints() throws IOException {
        Cli plan = Cli.run(Map.of(), List.of("plan", "--users", "200000000"));

        assertThat(plan.code()).isZero();
        assertThat(Files.readString(Checkout.DOCS.resolve("capacity.md")))
                .as("Paste the command's output into docs/capacity.md")
                .contains("```text\n" + plan.out() + "```");
    }

    @Test
    void fleetIsLargeEnoughForTheWorkThatItsOwnSizeAdds() {
        for (long users = 1; users <= 1_000_000_000; users *= 10) {
            CapacityPlan plan = CapacityPlan.of(Load.of(users), 16);
            double nodeCores = plan.rows().stream()
                    .mapToDouble(CapacityPlan.Row::nodeCores)
                    .sum();

            assertThat(plan.nodes() * 16 * CapacityPlan.BUSY).isBetween(nodeCores, nodeCores + 16);
            assertThat(plan.primaries() * CapacityPlan.BUSY)
                    .isGreaterThanOrEqualTo(plan.totalCores() - nodeCores - 1e-6);
        }
    }

    @Test
    void featureThatIsNotUsedCostsNothing() {
        CapacityPlan plan = CapacityPlan.of(new Load(3_000_000, 0, 0, 0, 0), 4);

        assertThat(plan.rows())
                .filteredOn(row -> row.nodeCores() > 0)
                .map(CapacityPlan.Row::work)
                .containsExactly("heartbeats", "watched users read again", "checks of shards");
        assertThat(plan.rows().get(0).perSecond()).isEqualTo(100_000);
        assertThat(plan.presenceCores()).isCloseTo(plan.totalCores(), within(1e-9));
    }

    @ParameterizedTest
    @CsvSource({"--sharing, 101", "--sessions, -1", "--messages, NaN", "--cores, 0"})
    void figureThatCannotBeIsRefusedByName(String option, String value) {
        Cli plan = Cli.run(Map.of(), List.of("plan", "--users", "100", option + "=" + value));

        assertThat(plan.code()).isNotZero();
        assertThat(plan.err()).contains(option + " must be from");
    }
}

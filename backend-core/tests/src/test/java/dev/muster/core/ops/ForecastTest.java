package dev.muster.core.ops;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.muster.core.model.Author;
import dev.muster.core.model.Refusal;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.nearby.cells.Peak;
import dev.muster.core.node.Settings;
import dev.muster.core.report.SharedSettings;
import dev.muster.core.sim.InProcessSocket;
import dev.muster.core.sim.Stadium;
import dev.muster.core.simulation.World;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ForecastTest {
    private static final String CELL = Heatmap.geohash(Stadium.CENTRE);
    private static final SharedSettings TERMS = Settings.defaults().shared();

    @ParameterizedTest
    @EnumSource(CellMode.class)
    void measuredLoadIsRecordedAndIsWithinAFifthOfTheForecast(CellMode mode) {
        World world = new World(Map.of("nearby.interval", "5s"));
        List<World.Host> nodes =
                IntStream.range(0, 5).mapToObj(i -> world.start("node-" + i)).toList();
        Operator operator = nodes.get(0).engine().operator(new Author("test", ""));
        Forecast.Crowd crowd = new Forecast.Crowd(200, 5, 2, 100);
        world.await(operator.saveForecast(CELL, crowd));
        world.await(operator.pin(CELL, new PinRequest(mode, 0, 600)));
        Stadium stadium = new Stadium(crowd, nodes.get(0).process());
        world.durable.directory().befriend(stadium.friendships()).join();
        world.await(stadium.fill(
                nodes.stream()
                        .map(node -> InProcessSocket.dialer(node.engine()))
                        .toList(),
                world.signer()));
        world.pass(ofSeconds(40));
        world.await(stadium.empty());
        world.pass(ofSeconds(30));

        CellReport report = world.await(nodes.get(4).engine().inspector().cell(CELL));
        assertThat(report.load()).as("an empty cell").isNull();
        Peak peak = report.peaks().get(0);
        assertThat(peak.policy().mode()).isEqualTo(mode);
        CellLoad forecast = report.forecast().under(peak.policy()).load();
        for (ToDoubleFunction<CellLoad> figure : List.<ToDoubleFunction<CellLoad>>of(
                CellLoad::users, CellLoad::publishes, CellLoad::deliveries, CellLoad::pushes)) {
            assertThat(figure.applyAsDouble(peak.load()))
                    .as(peak + " against " + forecast)
                    .isCloseTo(figure.applyAsDouble(forecast), withinPercentage(20));
        }
    }

    @Test
    void firstLimitDependsOnThePolicy() {
        Forecast wide = new Forecast(
                CELL, Instant.EPOCH, new Forecast.Crowd(50_000, 30, 2, 100), new Forecast.Setup(40, 12, TERMS, null));

        assertThat(wide.rows())
                .map(row -> row.policy().words() + " " + Math.round(row.load().deliveries()))
                .containsExactly("cell 66667", "split 66667", "direct 3292", "direct, capped at 60 s 1646");
        assertThat(wide.rows().get(0).first().name()).isEqualTo("the busiest shard");
        assertThat(wide.rows().get(3).first()).isEqualTo(new Forecast.Limit("connections on a node", 0.025));
        assertThat(wide.unpinned().words()).isEqualTo("direct");
    }

    @Test
    void loadThatIsAlreadyThereCountsAgainstEveryLimit() {
        Forecast.Crowd crowd = new Forecast.Crowd(3_000, 30, 0, 100);
        BiFunction<Integer, Forecast.Existing, Forecast.Limit> first = (shards, existing) -> new Forecast(
                        CELL, Instant.EPOCH, crowd, new Forecast.Setup(1, shards, TERMS, existing))
                .under(CellPolicy.USUAL)
                .first();

        assertThat(first.apply(0, new Forecast.Existing(47_000, 0, 0, CellLoad.NONE)))
                .isEqualTo(new Forecast.Limit("connections on a node", 1));
        assertThat(first.apply(0, new Forecast.Existing(0, 10_800, 0, CellLoad.NONE)))
                .isEqualTo(new Forecast.Limit("a node's thread", 0.5));
        // The cell's own 13,000 stay on its shard, and only the other 500 are spread.
        assertThat(first.apply(2, new Forecast.Existing(0, 0, 13_500, new CellLoad(9, 0, 3_000, 10_000, 0))))
                .isEqualTo(new Forecast.Limit("the busiest shard", 0.5));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1000   | 3  | cell                   | 1
            9000   | 3  | split                  | 1
            50000  | 40 | direct                 | 2
            50000  | 3  | direct, capped at 60 s | 2
            900000 | 3  | direct, capped at 60 s | 0
            """)
    void recommendsTheMildestPolicyWithRoomToSpare(int people, int nodes, String policy, int nodesNeeded) {
        Forecast forecast = new Forecast(
                CELL,
                Instant.EPOCH,
                new Forecast.Crowd(people, 30, 26, 100),
                new Forecast.Setup(1, 3, TERMS, null).withNodes(nodes));

        assertThat(forecast.recommended().policy().words()).isEqualTo(policy);
        assertThat(forecast.nodesNeeded().orElse(0)).isEqualTo(nodesNeeded);
    }

    @ParameterizedTest
    @CsvSource({"0,30,0,100,people", "10,0,2,100,interval", "10,30,10,100,friends", "10,30,2,101,exact"})
    void impossibleCrowdIsNamed(int people, double seconds, int friends, int exact, String field) {
        assertThatThrownBy(() -> new Forecast.Crowd(people, seconds, friends, exact))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(field);
    }
}

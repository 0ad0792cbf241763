package dev.muster.core.sim;

import static java.time.Duration.ofHours;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.geo.Distance;
import dev.muster.core.geo.Grid;
import dev.muster.core.model.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResidentsTest {
    private static final int USERS = 6_000;
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");
    private static final Residents RESIDENTS = new Residents(USERS, 1);

    @BeforeAll
    static void readStreets() {
        RESIDENTS.readStreets();
        RESIDENTS.placed().join();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 100})
    void mostPeopleAreInCellsOf150MetresThatHoldFiveHoweverLongItRuns(int hours) {
        Map<String, Long> cells = sharers().stream()
                .map(movement -> at(movement, NOON.plus(ofHours(hours))))
                .collect(groupingBy(new Grid(7)::geohash, counting()));
        cells.values().removeIf(count -> count < 5);

        assertThat(cells.values().stream().mapToLong(count -> count).sum()).isGreaterThan(USERS * 2 / 3);
        assertThat(cells.keySet().stream().filter(cell -> cell.startsWith("gcw")))
                .as("Manchester")
                .hasSizeGreaterThan(120);
        assertThat(cells.keySet().stream().filter(cell -> cell.startsWith("u09")))
                .as("Paris")
                .hasSizeGreaterThan(120);
        assertThat(cells.keySet().stream().map(cell -> cell.substring(0, 2)).distinct())
                .as("regions")
                .hasSizeGreaterThan(25);
    }

    @Test
    void nobodyJumpsAndManyAreOnTheMove() {
        List<Double> meters = sharers().stream()
                .map(movement -> Distance.meters(at(movement, NOON), at(movement, NOON.plusSeconds(30))))
                .toList();

        assertThat(meters).allMatch(moved -> moved < 30 * 6.1);
        assertThat(meters.stream().filter(moved -> moved > 15)).hasSizeGreaterThan(USERS / 3);
    }

    @Test
    void everybodyHasANameOfTheirOwn() {
        assertThat(RESIDENTS.population().people())
                .hasSize(USERS)
                .allMatch(person -> RESIDENTS.names().containsKey(person.id()));
        assertThat(RESIDENTS.names().values().stream().distinct().count())
                .isEqualTo(RESIDENTS.names().size());
    }

    @Test
    void routesToTheGroundEndThereAndComeFromSeveralSides() {
        assertThat(RESIDENTS.approaches().join())
                .hasSizeGreaterThan(4)
                .allMatch(route -> Distance.meters(route.at(route.length()), Residents.OLD_TRAFFORD) < 150)
                .allMatch(route -> route.length() > 1_000);
    }

    private static List<Movement> sharers() {
        return RESIDENTS.population().people().stream()
                .map(person -> RESIDENTS.of(person, new SplittableRandom(1)))
                .filter(Objects::nonNull)
                .toList();
    }

    private static Position at(Movement movement, Instant time) {
        return movement.next(time, Duration.ZERO);
    }
}

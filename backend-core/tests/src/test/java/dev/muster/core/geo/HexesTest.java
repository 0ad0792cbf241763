package dev.muster.core.geo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.Position;
import dev.muster.core.text.Resources;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HexesTest {
    @Test
    void cellsAgreeWithThePublishedVectors() {
        List<String[]> rows = Resources.text(HexesTest.class, "h3-centres.txt")
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" ", -1))
                .toList();

        assertThat(rows).hasSize(522).allSatisfy(row -> {
            Position centre =
                    new Position(Double.parseDouble(row[1]), Math.IEEEremainder(Double.parseDouble(row[2]), 360));
            assertThat(Hexes.name(Hexes.cell(centre, Hexes.resolution(Hexes.parse(row[0])))))
                    .isEqualTo(row[0]);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {6, 7, 8, 9})
    void noCornerIsBeyondItsCellsReach(int resolution) {
        RandomGenerator random = new SplittableRandom(resolution);
        double farthest = Stream.generate(() -> Hexes.cell(
                        new Position(Math.toDegrees(Math.asin(random.nextDouble(-1, 1))), random.nextDouble(-180, 180)),
                        resolution))
                .limit(10_000)
                .flatMapToDouble(cell ->
                        Hexes.outline(cell).stream().mapToDouble(corner -> Distance.meters(Hexes.centre(cell), corner)))
                .max()
                .orElseThrow();

        assertThat(farthest / Hexes.reach(resolution)).isBetween(0.9, 0.98);
    }
}

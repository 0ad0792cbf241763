package dev.muster.console.screen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.ZoneName;
import dev.muster.core.ops.ZoneQueries;
import java.util.List;
import org.junit.jupiter.api.Test;

class ZoneLayerTest {
    @Test
    void zoneThatWasNotCountedIsNeverLabelledZero() {
        assertThat(label("Baixa", null)).isEqualTo("Baixa · not counted");
        assertThat(label("Baixa", 0L)).isEqualTo("Baixa · 0 riders");
    }

    @Test
    void longNameIsCutSoThatTheCountIsNot() {
        assertThat(label("x".repeat(128), 10_000L))
                .endsWith("… · 10,000 riders")
                .hasSizeLessThanOrEqualTo(40);
    }

    private static String label(String name, Long riders) {
        return ZoneLayer.label(new ZoneQueries.OnMap(new ZoneName(name), List.of(), riders, riders));
    }
}

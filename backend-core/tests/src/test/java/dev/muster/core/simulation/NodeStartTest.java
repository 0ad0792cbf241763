package dev.muster.core.simulation;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.model.Unavailable;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeStartTest {
    @Test
    void nodeWithASlowClockDatesNoPingUntilItHasTheStoresTime() {
        World world = new World(Map.of());
        Instant at = world.time.now();
        String ping = "{'status':'online','latitude':1,'longitude':1,'timestamp':'" + at + "'}";
        World.Host slow = world.boot("slow", ofMinutes(-6), failed -> {});

        assertThatThrownBy(() -> world.call(slow, "PATCH /v1/riders/{id}", ping, "r"))
                .isInstanceOf(Unavailable.class);

        world.settle();
        assertThat(world.call(slow, "PATCH /v1/riders/{id}", ping, "r")
                        .get("lastPingAt")
                        .asText())
                .isEqualTo(at.toString());
    }
}

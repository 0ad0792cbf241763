package dev.muster.core.presence;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatusTest {
    private final World world = new World(Map.of());
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");

    @Test
    void statusIsPushedAndReadByThoseWhoMaySeeTheUserAndByNobodyElse() {
        world.befriend("ada", "bo");
        world.connect(one, "ada", "phone");
        Client friend = world.connect(two, "bo", "phone").watch("ada");
        Client stranger = world.connect(two, "cy", "phone").watch("ada");
        patch("{'status':'At lunch'}");
        assertThat(friend.sees("ada").path("status").asText()).isEqualTo("At lunch");
        assertThat(world.presence(two, "ada").path("status").asText()).isEqualTo("At lunch");
        assertThat(stranger.frames("presence").toString()).contains("unknown").doesNotContain("lunch");

        patch("{'invisible':true}");
        assertThat(friend.sees("ada").has("status")).isFalse();
        patch("{'invisible':false,'hideLastSeen':true}");
        assertThat(friend.sees("ada").path("status").asText()).isEqualTo("At lunch");
        patch("{'status':''}");
        assertThat(friend.sees("ada").has("status")).isFalse();
    }

    @Test
    void serviceReadsPresenceWithoutStatusesWhileTheDurableStoreIsStuck() {
        world.connect(one, "ada", "phone");
        patch("{'status':'At lunch'}");
        world.holdDurableStoreFor(ofSeconds(30));
        Instant asked = world.time.now();

        assertThat(world.presence(two, "ada").properties())
                .extracting(Map.Entry::getKey)
                .containsExactly("user", "state", "revision");
        assertThat(world.time.now()).isBefore(asked.plusSeconds(2));
    }

    @Test
    void statusHasUpToAHundredCharactersOfAnyKind() {
        patch("{'status':'" + "🙂".repeat(100) + "'}");
        assertThatThrownBy(() -> patch("{'status':'" + "a".repeat(101) + "'}"))
                .hasMessage("status has at most 100 characters.");
    }

    private void patch(String body) {
        world.settle();
        world.call(one, "PATCH /v1/users/{id}/profile", body, "ada");
        world.settle();
    }
}

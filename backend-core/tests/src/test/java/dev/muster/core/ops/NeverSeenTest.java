package dev.muster.core.ops;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.Author;
import dev.muster.core.model.UserId;
import dev.muster.core.simulation.World;
import dev.muster.core.text.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** "Never seen" is a claim, and is made only of an id that Muster has looked for everywhere. */
class NeverSeenTest {
    private final World world = new World(Map.of());
    private final World.Host node = world.start("one");

    @Test
    void riderWithNoSocketIsARider() {
        world.call(node, "PATCH /v1/riders/{id}", "{'status':'online','latitude':38.7,'longitude':-9.1}", "r1");
        assertThat(report("r1").verdict().text()).startsWith("Online as a rider");
        assertThat(Json.write(report("r1"))).doesNotContain("38.7", "latitude");

        world.pass(ofHours(1));
        assertThat(report("r1").verdict().kind().word()).isEqualTo("rider");
        assertThat(report("r1").verdict().text()).startsWith("Offline as a rider: last ping 60 min ago");
    }

    @Test
    void erasedUserIsErasedEvenAfterTheLiveStoreHasForgotten() {
        world.connect(node, "ada", "phone");
        world.await(node.engine().operator(new Author("sre", "")).erase(new UserId("ada")));
        world.emptyLiveStore();

        assertThat(report("ada").verdict().kind().word()).isEqualTo("erased");
        assertThat(report("Ada").verdict().kind()).isEqualTo(Verdict.Kind.NEVER_SEEN);
    }

    private UserReport report(String user) {
        return world.await(node.engine().inspector().user(new UserId(user)));
    }
}

package dev.muster.core.riders;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.model.Author;
import dev.muster.core.model.UserId;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FollowTest {
    private final World world = new World(Map.of("limits.watch", "3"));
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");
    private final Client ada = world.dial(two).hello(token(ofHours(1), "r", "s"), "phone");

    @Test
    void followerGetsWhereTheRiderIsThenEachMoveAndNoPositionOnceTheyAreOffline() {
        move("r", 1);
        follow("['r','s']");
        move("r", 2);
        move("other", 9);
        world.call(one, "PATCH /v1/riders/{id}", "{'status':'offline'}", "r");

        assertThat(seen("r")).containsExactly("at 1.0", "at 2.0", "offline");
        assertThat(seen("s")).containsExactly("offline");
        assertThat(ada.frames("rider")).hasSize(4);
    }

    @Test
    void lapseIsPushedButNotOneThatOnlyALostMessageSuggests() {
        follow("['r']");
        move("r", 1);
        world.pass(ofMinutes(16));
        world.tamper = (channel, message) -> channel.contains("rider:") ? null : message;
        move("r", 2);
        world.pass(ofMinutes(2));
        assertThat(seen("r")).containsExactly("offline", "at 1.0", "at 2.0");

        world.pass(ofMinutes(16));
        assertThat(seen("r")).last().isEqualTo("offline");
    }

    @Test
    void listIsReplacedAndARefusedOneChangesNothing() {
        follow("['r']");
        assertThat(follow("['s','other']").get("code").asText()).isEqualTo("forbidden");
        assertThat(follow("['a','b','c','d']").get("message").asText()).contains("limits.watch");
        move("r", 1);
        follow("['s']");
        move("r", 2);

        assertThat(seen("r")).containsExactly("offline", "at 1.0");
        assertThat(world.channels(two)).noneMatch(channel -> channel.endsWith("rider:r"));
    }

    @Test
    void followingEndsWithAFreshTokenThatLacksTheRiderAndWithOneThatExpires() {
        follow("['r','s']");
        ada.send("{'type':'token','token':%s}", token(ofSeconds(30), "s"));
        world.settle();
        move("r", 1);
        move("s", 1);
        world.pass(ofSeconds(32));
        move("s", 2);

        assertThat(seen("r")).containsExactly("offline", "ended");
        assertThat(seen("s")).containsExactly("offline", "at 1.0");
        assertThat(world.channels(two)).noneMatch(channel -> channel.contains("rider:"));
    }

    @Test
    void blockAndErasureHideTheRider() {
        move("r", 1);
        move("s", 1);
        follow("['r','s']");

        world.call(one, "PUT /v1/users/{id}/blocks/{other}", "", "r", "ada");
        world.settle();
        move("r", 2);
        world.await(one.engine().operator(new Author("test", "")).erase(new UserId("s")));

        assertThat(List.of(seen("r"), seen("s"))).containsOnly(List.of("at 1.0", "offline"));
    }

    private String token(Duration life, String... riders) {
        return world.signer()
                .forUser(
                        new UserId("ada"),
                        life,
                        List.of(),
                        Stream.of(riders).map(UserId::new).toList());
    }

    private JsonNode follow(String riders) {
        world.settle();
        ada.send("{'type':'follow','id':1,'riders':" + riders + "}");
        world.settle();
        return ada.lastAnswer();
    }

    private void move(String rider, double latitude) {
        world.call(
                one, "PATCH /v1/riders/{id}", "{'status':'online','longitude':0,'latitude':" + latitude + "}", rider);
        world.settle();
    }

    private List<String> seen(String rider) {
        world.settle();
        return ada.frames("rider").stream()
                .filter(frame -> frame.get("rider").asText().equals(rider))
                .map(frame -> frame.has("latitude")
                        ? "at " + frame.get("latitude")
                        : frame.has("ended") ? "ended" : "offline")
                .toList();
    }
}

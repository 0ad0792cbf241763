package dev.muster.core.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.auth.Role;
import java.util.List;

/** Takes two friends on different nodes through every feature, which uses every channel between nodes. */
public final class FeatureTour {
    private FeatureTour() {}

    /** Fails unless each friend receives everything that the other does. Their user ids begin with {@code tag}. */
    public static void between(TestDeployment.Host one, TestDeployment.Host other, String tag) {
        String ada = tag + "-ada";
        String bo = tag + "-bo";
        one.service().befriend(ada, bo);
        Client watcher = one.connect(ada, "phone").watch(bo).share("exact").at(38.72, -9.14);
        Client friend = other.connect(bo, "phone").share("exact").at(38.721, -9.14);
        await().until(() ->
                watcher.stateOf(bo).equals("online") && watcher.nearby().containsKey(bo));
        friend.become("away").at(38.73, -9.14);
        await().until(() -> watcher.stateOf(bo).equals("away")
                && watcher.nearby().get(bo).get("latitude").asDouble() == 38.73);

        String thread = other.service().openThread(ada, bo);
        friend.say(thread, "1", "Hello");
        await().until(() -> watcher.seqsIn(thread).equals(List.of(1L)));
        watcher.say(thread, "2", "Hello to you");
        await().until(() -> friend.seqsIn(thread).equals(List.of(1L, 2L)));
        for (TestDeployment.Host node : List.of(one, other)) {
            await().untilAsserted(() -> assertThat(node.service()
                            .get("/v1/users/" + ada + "/threads")
                            .json()
                            .at("/threads/0/lastMessage/seq")
                            .asLong())
                    .isEqualTo(2));
        }

        await().until(() -> other.service()
                        .send("PATCH", "/v1/riders/" + bo, "{'latitude':1,'longitude':2,'status':'online'}")
                        .status()
                == 200);
        await().untilAsserted(() -> assertThat(one.service()
                        .get("/v1/dispatch/nearest?latitude=1&longitude=2")
                        .body())
                .contains(bo));

        other.service().send("PATCH", "/v1/users/" + bo + "/profile", "{'invisible':true}");
        await().until(() ->
                watcher.stateOf(bo).equals("offline") && watcher.nearby().isEmpty());
        other.service().send("PATCH", "/v1/users/" + bo + "/profile", "{'invisible':false}");
        await().until(() -> watcher.stateOf(bo).equals("away"));

        Client moved = one.connect(bo, "phone");
        await().until(() -> friend.closeCode() == 4009);
        assertThat(other.as(Role.OPERATOR)
                        .send("POST", "/v1/ops/users/" + bo + "/devices/phone/disconnect", "")
                        .status())
                .isEqualTo(200);
        await().until(() -> moved.closeCode() == 4003 && watcher.stateOf(bo).equals("offline"));
        watcher.socket().close();
    }
}

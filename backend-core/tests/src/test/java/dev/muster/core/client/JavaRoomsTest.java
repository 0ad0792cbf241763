package dev.muster.core.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.core.node.Node;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class JavaRoomsTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private final Map<String, Room> rooms = new ConcurrentHashMap<>();
    private final List<String> heard = new CopyOnWriteArrayList<>();

    @Test
    void roomsAndTheirStatesComeBackOnAnotherNodeExceptThoseThatWereLeftOrLost() {
        Node first = deployment.on(SharedRedis.SINGLE.emptied().uri()).startNode("one");
        TestDeployment.Host second = deployment.start("two");
        MusterApi service = new MusterApi(second.api(), second.service()::token);
        MusterSocket ada = deployment.own(MusterSocket.builder("phone", () -> TestDeployment.token("ada"))
                .node(first.socket(), first.api())
                .node(second.socket(), second.api())
                .listener(new Recorder())
                .connect());
        ada.join("lobby", Map.of("line", 1)).join();
        String thread = second.service().openThread("ada", "bo", "cy");
        CompletableFuture.allOf(
                        ada.join("lobby", Map.of("line", 2)),
                        ada.join("doc:1"),
                        ada.leave("doc:1"),
                        ada.typing(thread, true))
                .join();
        assertThatThrownBy(ada.join("secret")::join).cause().hasFieldOrPropertyWithValue("code", "forbidden");
        assertThatThrownBy(ada.join("lobby", Map.of("x", new Object()))::join)
                .cause()
                .hasFieldOrPropertyWithValue("code", "bad_input");
        second.connect("bo", "phone").join("lobby", "{}");
        Room both = new Room(
                List.of(new RoomMember("ada", Map.of("line", 2), false), new RoomMember("bo", Map.of(), false)),
                2,
                false);
        await().until(() -> both.equals(rooms.get("lobby")) && rooms.containsKey("thread:" + thread));
        assertThat(rooms.get("thread:" + thread).members().get(0).state()).containsEntry("typing", true);

        rooms.clear();
        first.close();
        await().until(() -> both.equals(rooms.get("lobby")) && rooms.containsKey("thread:" + thread));
        assertThat(service.room("lobby").join()).isEqualTo(both);
        assertThat(service.room("doc:1").join().count()).isZero();

        second.service().send("DELETE", "/v1/threads/" + thread + "/members/ada", "");
        await().untilAsserted(() ->
                assertThat(heard).containsExactly("added " + thread, "removed " + thread, "out of thread:" + thread));
    }

    @Test
    void statusProfilesAndTheOnlineListAreRead() {
        TestDeployment.Host node = deployment.start("one");
        MusterApi service = new MusterApi(node.api(), node.service()::token);
        node.connect("ada", "phone");
        service.changeProfile("ada", new UserProfile("Ada", null, null, null)).join();

        assertThat(service.setStatus("ada", "At lunch").join())
                .isEqualTo(new UserProfile("Ada", null, false, false, "At lunch"));
        assertThat(service.presence(List.of("ada")).join().get(0).status()).isEqualTo("At lunch");
        assertThat(service.profiles(List.of("ada")).join()).containsExactly(new ProfileSummary("ada", "Ada", null));
        assertThat(service.online(null).join().users())
                .extracting(Presence::user)
                .containsExactly("ada");
    }

    private final class Recorder implements MusterSocket.Listener {
        @Override
        public void room(String name, Room room) {
            rooms.put(name, room);
        }

        @Override
        public void removedFromRoom(String name) {
            heard.add("out of " + name);
        }

        @Override
        public void thread(String thread, String change) {
            heard.add(change + " " + thread);
        }
    }
}

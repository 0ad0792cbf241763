package dev.muster.core.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import dev.muster.core.testing.Client;
import dev.muster.core.testing.RawSocket;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Abuses a node that has a 256 MB heap and exits if that runs out. One well-behaved client must be served throughout.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AbuseTest {
    private static final int NEARLY_A_FRAME = 127 * 1024;
    /** This many nearly full frames are more than the heap can hold. */
    private static final int SOCKETS = 2_500;

    private interface Abuse {
        void on(RawSocket socket) throws IOException;
    }

    @AutoClose
    private final TestDeployment deployment =
            new TestDeployment().set("presence.heartbeat", "30s").set("presence.lease", "90s");

    private final TestDeployment.Host node = deployment.launch("one");
    private final Client polite = node.connect("polite", "phone");
    private final List<RawSocket> open = new ArrayList<>();

    @AfterEach
    void politeClientIsStillServedAndNothingIsKept() throws IOException {
        int answers = polite.answers().size();
        polite.send("{'type':'heartbeat'}");
        await().until(() -> polite.answers().size() > answers || !node.process().isAlive());
        assertThat(node.process().output()).doesNotContain("ERROR", "OutOf", "Exception");
        assertThat(polite.lastAnswer().get("type").asText()).isEqualTo("ok");
        assertThat(node.service()
                        .send("POST", "/v1/presence/query", "{'users':['polite']}")
                        .body())
                .contains("online");
        node.connect("newcomer", "phone").socket().close();

        for (RawSocket socket : open) {
            socket.close();
        }
        open.clear();
        await().until(() -> node.metric("muster_connections") == 1 && node.metric("muster_unsent_bytes") == 0);
    }

    @Test
    void frameThatAnnouncesAGigabyteIsRefusedBeforeItArrives() throws IOException {
        assertThat(upgraded()
                        .write(HexFormat.of().parseHex("81ff000000004000000000000000"))
                        .readClose())
                .startsWith("1009");
    }

    @Test
    void deeplyNestedJsonIsRefusedByName() throws IOException {
        String nested = "{'a':" + "[".repeat(NEARLY_A_FRAME);
        assertThat(welcomed().text(Client.json(nested)).answer().get("message").asText())
                .contains("nested more than 32");
        assertThat(node.service().send("POST", "/v1/presence/query", nested).body())
                .contains("nested more than 32");
    }

    @Test
    void emptyFragmentsWithoutEndAreCutOff() throws IOException {
        RawSocket socket = welcomed().frame(RawSocket.TEXT, new byte[0]);
        byte[] fragments = HexFormat.of().parseHex("008000000000".repeat(10_000));
        assertThatIOException().isThrownBy(() -> {
            for (int i = 0; i < 1_000; i++) {
                socket.write(fragments);
            }
        });
    }

    @Test
    void messagesThatNeverEndShareOneBudget() throws IOException {
        for (int i = 0; i < SOCKETS; i++) {
            untilRefused(upgraded(), socket -> socket.frame(RawSocket.TEXT, new byte[NEARLY_A_FRAME]));
        }
        assertThat(open.get(SOCKETS / 2).readClose()).matches("1013 .*limits.buffered.*|4002 .*");
    }

    @Test
    void floodOfFramesIsRefusedByName() throws IOException {
        RawSocket socket = welcomed();
        untilRefused(socket, flood -> {
            for (int i = 0; i < 200_000; i++) {
                flood.text("{\"type\":\"watch\",\"users\":[\"u" + i + "\"]}");
            }
        });
        assertThat(node.metric("muster_frames_refused_total")).isGreaterThan(1_000);
    }

    @Test
    void floodOfPingsIsNotQueued() throws IOException {
        byte[] pings = HexFormat.of().parseHex(("89fd00000000" + "00".repeat(125)).repeat(1_000));
        untilRefused(welcomed(), socket -> {
            for (int i = 0; i < 2_500; i++) {
                socket.write(pings);
            }
        });
        assertThat(node.metric("muster_unsent_bytes")).isLessThan(64 * 1024);
    }

    @Test
    @Tag("heavy")
    void readersThatStopShareOneBudget() throws IOException {
        String echoed = RawSocket.heartbeatOf(NEARLY_A_FRAME);
        for (int i = 0; i < SOCKETS / 5; i++) {
            untilRefused(welcomed(), socket -> {
                for (int frame = 0; frame < 7; frame++) {
                    socket.text(echoed);
                }
            });
        }
        assertThat(node.metric("muster_unsent_bytes")).isBetween(1L, 2 * 32L * 1024 * 1024);
        assertThat(node.metric("muster_pushes_dropped_total")).isPositive();
    }

    @Test
    void socketsThatNeverSayHelloAndRequestsThatNeverEndAreClosed() throws IOException {
        String post = "POST /v1/presence/query HTTP/1.1\r\nHost: test\r\n";
        RawSocket mute = upgraded();
        RawSocket neverUpgraded = keep(new RawSocket(node.socket())).write("GET /v1/soc");
        RawSocket slowBody = keep(new RawSocket(node.api())).write(post + "Content-Length: 100\r\n\r\n{");
        RawSocket slowHead = keep(new RawSocket(node.api())).write(post);
        for (int i = 0; i < SOCKETS; i++) {
            upgraded();
            untilRefused(
                    keep(new RawSocket(node.api())),
                    socket -> socket.write(post + "Content-Length: " + (NEARLY_A_FRAME + 1) + "\r\n\r\n")
                            .write(new byte[NEARLY_A_FRAME]));
        }
        assertThat(node.service().presence("polite").get("state").asText()).isEqualTo("online");

        assertThat(mute.readClose()).startsWith("4002").contains("limits.hello");
        assertThat(neverUpgraded.readToTheEnd()).isEmpty();
        assertThat(slowBody.readToTheEnd()).startsWith("HTTP/1.1 408");
        assertThat(slowHead.readToTheEnd()).isEmpty();
    }

    private RawSocket upgraded() throws IOException {
        return keep(RawSocket.upgraded(node.socket()));
    }

    private RawSocket welcomed() throws IOException {
        return keep(RawSocket.welcomed(node.socket(), UUID.randomUUID().toString()));
    }

    private RawSocket keep(RawSocket socket) {
        open.add(socket);
        return socket;
    }

    private static void untilRefused(RawSocket socket, Abuse abuse) {
        try {
            abuse.on(socket);
        } catch (IOException hungUpOn) {
            // The node may end an abuse by hanging up.
        }
    }
}

package dev.muster.core.socket;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.testing.RawSocket;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class UnsentBytesTest {
    private static final int LIMIT = 1024 * 1024;
    private static final int FRAME = 1024;

    @AutoClose
    private final TestDeployment deployment =
            new TestDeployment().set("presence.lease", "60s").set("limits.frame-burst", 100_000);

    @Test
    void readerThatFallsBehindByLessThanTheLimitLosesNothing() throws IOException {
        TestDeployment.Host node = deployment.start("one");
        RawSocket raw = deployment.own(RawSocket.welcomed(node.socket(), "u"));
        int frames = LIMIT / (FRAME + NettyTransport.FRAME_OVERHEAD);
        for (int i = 0; i < frames; i++) {
            raw.text(RawSocket.heartbeatOf(FRAME));
        }
        await().until(() -> node.metric("muster_heartbeats_total") == frames);
        assertThat(node.metric("muster_slow_readers")).isOne();

        for (int i = 0; i < frames; i++) {
            assertThat(raw.answer().get("type").asText()).isEqualTo("ok");
        }
        await().until(() -> node.metric("muster_unsent_bytes") == 0);
    }

    @Test
    void frameThatWouldWaitPastTheLimitClosesWith4008() throws IOException {
        TestDeployment.Host node = deployment.start("one");
        RawSocket raw = deployment.own(RawSocket.welcomed(node.socket(), "u"));
        long unsent = 0;
        for (int sent = 1; node.metric("muster_connections") == 1; sent++) {
            unsent = node.metric("muster_unsent_bytes");
            int heard = sent;
            raw.text(RawSocket.heartbeatOf(unsent < LIMIT - 64 * FRAME ? 32 * FRAME : FRAME));
            await().pollInterval(ofMillis(1)).until(() -> node.metric("muster_heartbeats_total") == heard);
        }
        assertThat(unsent).isBetween((long) LIMIT - FRAME - NettyTransport.FRAME_OVERHEAD, (long) LIMIT);
        assertThat(raw.readClose()).startsWith("4008").contains("1048576", "limits.unsent");
        assertThat(node.metric("muster_pushes_dropped_total")).isPositive();
    }
}

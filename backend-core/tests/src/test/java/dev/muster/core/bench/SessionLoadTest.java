package dev.muster.core.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.auth.Secret;
import dev.muster.core.node.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

class SessionLoadTest {
    @Test
    void everySessionOfferedToAServerThatNeverAnswersTimesOut() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
                SessionLoad load = new SessionLoad(
                        URI.create("ws://127.0.0.1:" + silent.getLocalPort() + "/v1/socket"),
                        Settings.defaults().signer(Secret.random()),
                        20,
                        List.of(SocketUsers.after(0, 20)),
                        ofMillis(200))) {
            SessionLoad.Score score = load.run(20, ofSeconds(2));

            assertThat(score.offered() + score.skipped()).isEqualTo(40);
            assertThat(score.timedOut()).isPositive().isEqualTo(score.offered());
        }
    }
}

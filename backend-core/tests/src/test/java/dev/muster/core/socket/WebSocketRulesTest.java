package dev.muster.core.socket;

import static dev.muster.core.testing.RawSocket.BINARY;
import static dev.muster.core.testing.RawSocket.CONTINUATION;
import static dev.muster.core.testing.RawSocket.FINAL;
import static dev.muster.core.testing.RawSocket.PING;
import static dev.muster.core.testing.RawSocket.PONG;
import static dev.muster.core.testing.RawSocket.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.RawSocket;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.util.HexFormat;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WebSocketRulesTest {
    private static final int FRAME_LIMIT = 128 * 1024;

    @AutoClose
    private final TestDeployment deployment = new TestDeployment().set("presence.lease", "60s");

    private final TestDeployment.Host node = deployment.start("one");
    private RawSocket raw;

    @BeforeEach
    void connect() throws IOException {
        raw = deployment.own(RawSocket.welcomed(node.socket(), UUID.randomUUID().toString()));
    }

    @Test
    void textMayBeFragmentedAnywhereWithPingsBetween() throws IOException {
        byte[] text = Client.json("{'type':'heartbeat','id':'é😀'}").getBytes(UTF_8);
        for (int i = 0; i < text.length; i++) {
            raw.frame((i == 0 ? TEXT : CONTINUATION) | (i == text.length - 1 ? FINAL : 0), new byte[] {text[i]});
            if (i == 3) {
                assertThat(raw.frame(FINAL | PING, new byte[] {7}).read(PONG)).containsExactly(7);
            }
        }
        assertThat(raw.answer()).isEqualTo(Client.tree("{'type':'ok','id':'é😀'}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ff", "c0af", "eda080", "22e282"})
    void invalidUtf8ClosesWith1007(String hex) throws IOException {
        assertThat(raw.frame(FINAL | TEXT, HexFormat.of().parseHex(hex)).readClose())
                .startsWith("1007");
    }

    @ParameterizedTest
    @CsvSource({
        "unmasked,81027b7d",
        "reserved bit,c18000000000",
        "unknown opcode,838000000000",
        "stray continuation,808000000000",
        "fragmented ping,098000000000"
    })
    void brokenFrameClosesWith1002(String what, String hex) throws IOException {
        assertThat(raw.write(HexFormat.of().parseHex(hex)).readClose()).as(what).startsWith("1002");
    }

    @Test
    void binaryFrameIsAnErrorThatLeavesTheSocketOpen() throws IOException {
        assertThat(raw.frame(FINAL | BINARY, new byte[] {1})
                        .answer()
                        .get("code")
                        .asText())
                .isEqualTo("bad_input");
        assertThat(raw.text(RawSocket.heartbeatOf(40)).answer().get("type").asText())
                .isEqualTo("ok");
    }

    @Test
    void frameMayFillTheLimitAndNoMore() throws IOException {
        assertThat(raw.text(RawSocket.heartbeatOf(FRAME_LIMIT))
                        .answer()
                        .get("type")
                        .asText())
                .isEqualTo("ok");
        assertThat(raw.text(RawSocket.heartbeatOf(FRAME_LIMIT + 1)).readClose())
                .startsWith("1009")
                .contains("131072", "limits.frame");
    }

    @Test
    void fragmentsCountTogetherAgainstTheLimit() throws IOException {
        raw.frame(TEXT, new byte[FRAME_LIMIT]).frame(CONTINUATION, new byte[1]);
        assertThat(raw.readClose()).startsWith("1009").contains("limits.frame");
    }

    @Test
    void bodyMayFillTheLimitAndNoMore() {
        String query = "{'users':[]}";
        assertThat(node.service()
                        .send("POST", "/v1/presence/query", query + " ".repeat(FRAME_LIMIT - query.length()))
                        .status())
                .isEqualTo(200);
        Http.Answer refusal =
                node.service().send("POST", "/v1/presence/query", query + " ".repeat(FRAME_LIMIT - query.length() + 1));
        assertThat(refusal.status()).isEqualTo(413);
        assertThat(refusal.body()).contains("131072", "limits.frame");
    }
}

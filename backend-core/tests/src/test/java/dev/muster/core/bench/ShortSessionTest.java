package dev.muster.core.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.bench.ShortSession.Outcome;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShortSessionTest {
    private static final String UPGRADED = "HTTP/1.1 101 Switching Protocols\r\n\r\n";
    private static final String WELCOME = "{\"type\":\"welcome\"}";
    private static final String SHED = "{\"type\":\"error\",\"code\":\"unavailable\",\"retryAfterMs\":500}";

    private final List<Outcome> outcomes = new ArrayList<>();
    private final EmbeddedChannel channel =
            new EmbeddedChannel(new ShortSession(new byte[1], "hello", "watch", outcomes::add));

    @Test
    void sessionIsCompleteOnlyOnceItsCloseIsAnswered() {
        receive(UPGRADED, WELCOME, "{\"type\":\"ok\"}", presence("online"));
        assertThat(outcomes).isEmpty();
        receive(new CloseWebSocketFrame(1000, ""));
        assertThat(outcomes).containsExactly(Outcome.COMPLETED);
    }

    @Test
    void shedHelloIsOneRefusal() {
        receive(UPGRADED, SHED);
        receive(new CloseWebSocketFrame(1013, ""));
        assertThat(outcomes).containsExactly(Outcome.REFUSED_WITH_RETRY_AFTER);
    }

    @Test
    void shedWatchIsARefusalThoughTheSocketClosesCleanly() {
        receive(UPGRADED, WELCOME, SHED);
        receive(new CloseWebSocketFrame(1000, ""));
        assertThat(outcomes).containsExactly(Outcome.REFUSED_WITH_RETRY_AFTER);
    }

    @Test
    void bareCloseToTryLaterDoesNotSayWhen() {
        receive(UPGRADED);
        receive(new CloseWebSocketFrame(1013, ""));
        assertThat(outcomes).containsExactly(Outcome.REFUSED);
    }

    @Test
    void refusedUpgradeIsARefusal() {
        receive("HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\n\r\n");
        assertThat(outcomes).containsExactly(Outcome.REFUSED_WITH_RETRY_AFTER);
    }

    @Test
    void wrongPresenceIsAFailure() {
        receive(UPGRADED, WELCOME, presence("offline"));
        receive(new CloseWebSocketFrame(1000, ""));
        assertThat(outcomes).containsExactly(Outcome.FAILED);
    }

    private static String presence(String state) {
        return "{\"type\":\"presence\",\"users\":[" + ("{\"state\":\"" + state + "\"},").repeat(SocketUsers.WATCHES);
    }

    private void receive(String headers, String... frames) {
        receive(headers.getBytes(UTF_8));
        for (String frame : frames) {
            receive(new TextWebSocketFrame(frame));
        }
    }

    private void receive(WebSocketFrame frame) {
        EmbeddedChannel node = new EmbeddedChannel(new WebSocket13FrameEncoder(false));
        node.writeOutbound(frame);
        for (ByteBuf part = node.readOutbound(); part != null; part = node.readOutbound()) {
            receive(ByteBufUtil.getBytes(part));
            part.release();
        }
    }

    /** A byte at a time, since a read may end anywhere. */
    private void receive(byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            channel.writeInbound(Unpooled.copiedBuffer(bytes, i, 1));
        }
    }
}

package dev.muster.core.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.muster.core.loop.Clock;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SignedWebhookTest {
    /** With the id, time, body and signature below, the test vector of the Standard Webhooks libraries. */
    private static final String SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";

    private final SignedWebhook signer =
            new SignedWebhook("threads.webhook", URI.create("http://127.0.0.1/"), SECRET, Clock.system());

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @Test
    void signatureIsThatOfThePublishedVector() {
        assertThat(signer.sign("msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330, "{\"test\": 2432232314}"))
                .isEqualTo("v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
    }

    @Test
    void nodePostsASignedBatchAndSendsItAgainAfterAnError() throws IOException {
        List<Map.Entry<Headers, String>> posts = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/hook", exchange -> {
            posts.add(Map.entry(
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            exchange.sendResponseHeaders(posts.size() == 1 ? 500 : 204, -1);
            exchange.close();
        });
        server.start();
        deployment.own(() -> server.stop(0));
        deployment.set(
                "threads.webhook", "http://127.0.0.1:" + server.getAddress().getPort() + "/hook");
        assertThatThrownBy(() -> deployment.start("one")).hasMessageContaining("MUSTER_WEBHOOK_SECRET");
        TestDeployment.Host node =
                deployment.variable("MUSTER_WEBHOOK_SECRET", SECRET).start("one");

        node.connect("a", "phone").say(node.service().openThread("a", "é"), "1", "secret words");
        await().until(() -> node.metric("muster_notifications_sent_total") == 1);

        assertThat(posts).hasSize(2).allSatisfy(post -> {
            assertThat(post.getValue()).contains("\"user\":\"é\"").doesNotContain("secret words");
            assertThat(post.getKey().getFirst("webhook-signature"))
                    .isEqualTo(signer.sign(
                            posts.get(0).getKey().getFirst("webhook-id"),
                            Long.parseLong(post.getKey().getFirst("webhook-timestamp")),
                            post.getValue()));
        });
    }
}

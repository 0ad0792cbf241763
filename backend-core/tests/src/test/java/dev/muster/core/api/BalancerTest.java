package dev.muster.core.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.auth.Role;
import dev.muster.core.local.ChildProcess;
import dev.muster.core.local.Ports;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.sim.JdkSocket;
import dev.muster.core.testing.Checkout;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.Prerequisites;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a real HAProxy in front of a node, with the example configuration. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BalancerTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private TestDeployment.Host node;
    private TestDeployment.Host balancer;

    @BeforeAll
    void start() throws IOException {
        Prerequisites.haproxy();
        node = deployment.start("one");
        int port = Ports.free();
        String example = Files.readString(Checkout.EXAMPLES.resolve("haproxy.cfg"))
                .replaceAll("\\b740[02]\\b", "" + node.socket().getPort())
                .replaceAll("\\b740[13]\\b", "" + node.api().getPort())
                .replace(":8080", ":" + port)
                .replaceFirst("maxconn \\d+", "maxconn 100");
        Path config = Files.writeString(deployment.folder().resolve("haproxy.cfg"), example);
        ChildProcess haproxy = deployment.own(ChildProcess.start(
                List.of(Prerequisites.haproxyProgram().toString(), "-f", config.toString()),
                Map.of(),
                deployment.folder().resolve("haproxy.log")));
        URI socket = URI.create("ws://127.0.0.1:" + port + "/v1/socket");
        balancer = new TestDeployment.Host(
                socket, URI.create("http://127.0.0.1:" + port), JdkSocket.dialer(socket), haproxy);
        await().ignoreExceptions().until(() -> !haproxy.isAlive() || statusOf("/readyz") == 200);
        assertThat(haproxy.isAlive()).as(haproxy.output()).isTrue();
    }

    @Test
    void everyRouteOfTheAppPassesAndNoOther() {
        Http anyone = new Http(balancer.api(), "");
        List<String> paths = node.service().get("/openapi.json").json().get("paths").properties().stream()
                .map(route -> route.getKey().replaceAll("\\{\\w+}", "x"))
                .toList();

        assertThat(paths)
                .contains("/metrics", "/v1/ops/fleet", "/v1/threads")
                .allSatisfy(path -> assertThat(anyone.get(path).status() == 403)
                        .as("%s is denied", path)
                        .isEqualTo(path.equals("/metrics") || path.startsWith("/v1/ops/")));
    }

    @Test
    void socketsQueriesAndOddIdsPass() {
        balancer.connect("u", "phone");
        for (String id : List.of("..", "a/b", "a;b", "../../metrics", "é ü")) {
            assertThat(balancer.service().presence(id).get("user").asText()).isEqualTo(id);
        }
        assertThat(balancer.service()
                        .get("/v1/dispatch/nearest?latitude=1&longitude=2&from=" + ApiClient.encode("/../"))
                        .status())
                .isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/metrics/",
                "/metrics//",
                "//metrics",
                "/%6Detrics",
                "/metrics%2F",
                "/METRICS",
                "/metrics;x",
                "/metrics?/v1/users/",
                "/metrics#/v1/users/",
                "/./metrics",
                "/healthz/../metrics",
                "/v1/users/../../metrics",
                "/v1/threads/..;/..;/metrics",
                "http://localhost/metrics",
                "http://localhost/metrics/",
                "http://localhost//metrics",
                "/v1/ops/fleet/",
                "/v1//ops/fleet",
                "//v1/ops/fleet",
                "/v1/%6Fps/fleet",
                "/v1/ops%2Ffleet",
                "/v1/OPS/fleet",
                "/v1/ops;x/fleet",
                "/v1/./ops/fleet",
                "/v1/users/../ops/fleet",
                "http://localhost/v1/ops/fleet"
            })
    void privatePathIsStoppedHoweverItIsSpelt(String target) throws IOException {
        assertThat(statusOf(target)).isIn(400, 403);
    }

    /** An id may be "..", so the balancer lets these through, and the node must not resolve them as parent paths. */
    @ParameterizedTest
    @ValueSource(
            strings = {"/v1/users/%2E%2E/%2E%2E/metrics", "/v1/users/%2e%2e/ops/fleet", "/v1/users/..%2Fops/fleet"})
    void encodedDotsDoNotReachPrivatePaths(String target) throws IOException {
        assertThat(statusOf(target)).isEqualTo(404);
    }

    /** Sends the target unchanged, and with an operator's token, so that any refusal must come from the balancer. */
    private int statusOf(String target) throws IOException {
        try (Socket socket = new Socket(balancer.api().getHost(), balancer.api().getPort())) {
            socket.getOutputStream()
                    .write(("GET " + target + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
                                    + "Authorization: Bearer "
                                    + node.as(Role.OPERATOR).token() + "\r\n\r\n")
                            .getBytes(ISO_8859_1));
            return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), ISO_8859_1).substring(9));
        }
    }
}

package dev.muster.core.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.testing.Http;
import dev.muster.core.testing.RawSocket;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a node serves to browsers. The JavaScript client's tests use the {@code /try} page in Chromium. */
class BrowserTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @Test
    void pageIsOffAndNoOriginIsAllowedUnlessAskedFor() throws IOException {
        TestDeployment.Host node = deployment.start("one");

        assertThat(new Http(node.api(), "").get("/try").status()).isEqualTo(404);
        assertThat(preflight(node, "https://app.example.org")).doesNotContainIgnoringCase("access-control-allow");
    }

    @Test
    void listedOriginsPassThePreflightAndOthersAreToldWhyNot() throws IOException {
        TestDeployment.Host node = deployment
                .set("web.origins", "https://App.example.org/, http://localhost:3000")
                .start("one");

        assertThat(preflight(node, "https://app.example.org"))
                .startsWith("HTTP/1.1 204")
                .containsIgnoringCase("access-control-allow-origin: https://app.example.org")
                .contains("PATCH");
        assertThat(preflight(node, "https://other.example.org"))
                .startsWith("HTTP/1.1 403")
                .contains("web.origins");
    }

    @Test
    void listedOriginMaySendTracingHeadersAndReadRetryAfter() throws IOException {
        TestDeployment.Host node =
                deployment.set("web.origins", "https://app.example.org").start("one");
        String headers = "authorization,baggage,content-type,sentry-trace,traceparent,tracestate,x-request-id";
        String rest =
                " /v1/users/ada/profile HTTP/1.1\r\nHost: node\r\nConnection: close\r\nOrigin: https://app.example.org\r\n";

        try (RawSocket preflight = new RawSocket(node.api());
                RawSocket request = new RawSocket(node.api())) {
            assertThat(preflight
                            .write("OPTIONS" + rest
                                    + "Access-Control-Request-Method: GET\r\nAccess-Control-Request-Headers: " + headers
                                    + "\r\n\r\n")
                            .readToTheEnd())
                    .containsIgnoringCase("access-control-allow-headers: " + headers);
            assertThat(request.write("GET" + rest + "\r\n").readToTheEnd())
                    .containsPattern("(?i)access-control-expose-headers: .*Retry-After");
        }
    }

    @Test
    void nodesOwnPageCallsItWhateverOriginsAreListed() throws IOException {
        TestDeployment.Host node =
                deployment.set("web.origins", "https://app.example.org").start("one");

        try (RawSocket socket = new RawSocket(node.api())) {
            assertThat(socket.write(
                                    "GET /healthz HTTP/1.1\r\nHost: node:7401\r\nOrigin: http://node:7401\r\nConnection: close\r\n\r\n")
                            .readToTheEnd())
                    .startsWith("HTTP/1.1 200");
        }
    }

    @Test
    void pageAndItsScriptAreServedWithOrWithoutATrailingSlash() {
        TestDeployment.Host node = deployment.set("web.try", true).start("one");
        Http browser = new Http(node.api(), "");

        assertThat(List.of("/try", "/try.js", "/try/", "/try/try.js"))
                .allSatisfy(path -> assertThat(browser.get(path).status()).isEqualTo(200));
    }

    private static String preflight(TestDeployment.Host node, String origin) throws IOException {
        try (RawSocket socket = new RawSocket(node.api())) {
            return socket.write(
                            "OPTIONS /v1/users/ada/profile HTTP/1.1\r\nHost: node\r\nConnection: close\r\nAccess-Control-Request-Method: PATCH\r\nOrigin: "
                                    + origin + "\r\n\r\n")
                    .readToTheEnd();
        }
    }
}

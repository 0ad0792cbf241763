package dev.muster.core.api;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.local.ChildProcess;
import dev.muster.core.local.Ports;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.RawSocket;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.remote.RemoteWebDriver;

class BrowserTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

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
    @Tag("heavy")
    void developerConnectsWatchesMovesAndChatsInChromiumAndTextStaysText() throws IOException {
        TestDeployment.Host node = deployment
                .set("web.try", true)
                .set("web.origins", "https://app.example.org")
                .start("one");
        node.service().befriend("ada", MARKUP);
        Client friend =
                node.connect(MARKUP, "phone").watch("ada").share("exact").at(38.7233, -9.1393);
        WebDriver page = chromium();
        page.get(node.api() + "/try");

        submit(page, "connect", Map.of("token", TestDeployment.token("ada")));
        awaitText(page, "status", "Connected as ada to one.");
        submit(page, "watch", Map.of("user", MARKUP));
        awaitText(page, "presence", MARKUP + " is online");
        submit(page, "move", Map.of());
        awaitText(page, "nearby", MARKUP + " is 111 m away");
        submit(page, "chat", Map.of("user", MARKUP, "text", "Olá"));
        await().until(() -> !friend.frames("message").isEmpty());
        friend.say(friend.frames("message").get(0).get("thread").asText(), "1", "<script>alert(2)</script>");
        awaitText(page, "messages", MARKUP + ": <script>alert(2)</script>\nada: Olá");
        page.findElement(By.id("away")).click();

        await().until(() -> friend.stateOf("ada").equals("away"));
        assertThat(page.findElements(By.cssSelector("img, main script"))).isEmpty();
        assertThat(page.findElement(By.id("frames")).getText())
                .contains("welcome")
                .doesNotContain(TestDeployment.token("ada").substring(0, 30));
    }

    private WebDriver chromium() throws IOException {
        int port = Ports.free();
        deployment
                .own(ChildProcess.start(
                        List.of("chromedriver", "--port=" + port),
                        Map.of(),
                        deployment.folder().resolve("driver.log")))
                .awaitOutput("started successfully", ofMinutes(1));
        WebDriver browser = new RemoteWebDriver(
                URI.create("http://127.0.0.1:" + port).toURL(),
                new ImmutableCapabilities(
                        "goog:chromeOptions",
                        Map.of(
                                "args",
                                List.of(
                                        "--headless",
                                        // Chromium's sandbox does not start for root, as which a container's tests run.
                                        "root".equals(System.getProperty("user.name"))
                                                ? "--no-sandbox"
                                                : "--disable-extensions",
                                        "--disable-gpu",
                                        "--disable-quic",
                                        "--no-first-run",
                                        "--disable-background-networking",
                                        "--disable-component-update",
                                        "--disable-sync"))),
                false);
        deployment.<AutoCloseable>own(browser::quit);
        return browser;
    }

    private static void submit(WebDriver page, String id, Map<String, String> fields) {
        WebElement form = page.findElement(By.id(id));
        fields.forEach((name, text) -> form.findElement(By.name(name)).sendKeys(text));
        form.findElement(By.tagName("button")).click();
    }

    private static void awaitText(WebDriver page, String id, String text) {
        await().untilAsserted(
                        () -> assertThat(page.findElement(By.id(id)).getText()).isEqualTo(text));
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

package dev.muster.core.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.text.Resources;
import java.util.List;

/**
 * The {@code /try} page, where a developer can use the socket from a browser. It holds no secret, and can do only what
 * the pasted token allows.
 */
public record TryPage(int socketPort) {
    public List<Endpoint> all() {
        return List.of(
                file(
                        "/try",
                        "text/html",
                        Resources.text(TryPage.class, "try.html").replace("SOCKET_PORT", Integer.toString(socketPort))),
                file("/try.js", "text/javascript", Resources.text(TryPage.class, "try.js")));
    }

    private static Endpoint file(String path, String type, String text) {
        return Endpoint.of(
                "GET " + path,
                Access.ANYONE,
                "Try the socket in a browser",
                Endpoint.Text.class,
                request -> completedFuture(new Endpoint.Text(type + "; charset=utf-8", text)));
    }
}

package dev.muster.core.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.text.Resources;
import java.util.List;

/**
 * The {@code /try} page: the example app, which is generated from {@code backend-core/js-client}. It holds no secret,
 * and can do only what the pasted token allows.
 */
public record TryPage(int socketPort) {
    public List<Endpoint> all() {
        String script = Resources.text(TryPage.class, "try.js");
        return List.of(
                file(
                        "/try",
                        "text/html",
                        Resources.text(TryPage.class, "try.html").replace("SOCKET_PORT", Integer.toString(socketPort))),
                file("/try.js", "text/javascript", script),
                // The page is also served as /try/, and its link is relative so that it works under a proxy's prefix.
                file("/try/try.js", "text/javascript", script));
    }

    private static Endpoint file(String path, String type, String text) {
        return Endpoint.of(
                "GET " + path,
                Access.ANYONE,
                "Try the example app in a browser",
                Endpoint.Text.class,
                request -> completedFuture(new Endpoint.Text(type + "; charset=utf-8", text)));
    }
}

package dev.muster.core.api;

import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.CorsHandler;
import io.vertx.ext.web.handler.SecurityPolicyHandler;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Lets pages from the listed origins call the API. */
final class CrossOrigin implements SecurityPolicyHandler {
    private static final int PREFLIGHT_KEPT_SECONDS = 600;

    private final CorsHandler cors;

    /**
     * It lists no request headers, so a preflight is granted those that it asks for. Tracing libraries add their own to
     * every request ({@code traceparent}, {@code baggage}, {@code sentry-trace}), and the API reads none of them.
     */
    CrossOrigin(List<String> origins, List<Endpoint> endpoints) {
        cors = CorsHandler.create()
                .addOrigins(origins)
                .allowedMethods(endpoints.stream()
                        .flatMap(endpoint -> endpoint.methods().stream())
                        .map(HttpMethod::valueOf)
                        .collect(Collectors.toSet()))
                .exposedHeaders(Set.of("Retry-After", "WWW-Authenticate"))
                .maxAgeSeconds(PREFLIGHT_KEPT_SECONDS);
    }

    /** A browser also sends {@code Origin} from the node's own pages. Those need no CORS permission. */
    @Override
    public void handle(RoutingContext context) {
        String origin = context.request().getHeader("Origin");
        if (origin != null && origin.endsWith("://" + context.request().getHeader("Host"))) {
            context.next();
        } else {
            cors.handle(context);
        }
    }
}

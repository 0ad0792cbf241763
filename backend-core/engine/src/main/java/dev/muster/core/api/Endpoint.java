package dev.muster.core.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One endpoint of the HTTP API.
 *
 * @param path with its parameters in braces
 * @param body what the request's JSON is read as; null if it has none
 * @param answer {@code Void} for a 204. A {@link Text} goes as it is, and anything else as JSON
 * @param handler runs on the node's loop
 */
public record Endpoint(
        String method,
        String path,
        List<Parameter> query,
        Access access,
        String summary,
        @Nullable Class<?> body,
        Class<?> answer,
        Function<ApiRequest, ? extends CompletableFuture<?>> handler) {
    public static final Pattern PARAMETER = Pattern.compile("\\{(\\w+)}");

    /** A body that is not to be turned into JSON. */
    record Text(String contentType, String body) {}

    /** {@code route} is the method and the path, such as {@code "GET /v1/riders/{id}"}. */
    static <T> Endpoint of(
            String route,
            Access access,
            String summary,
            Class<T> answer,
            Function<ApiRequest, CompletableFuture<T>> handler) {
        String[] parts = route.split(" ", 2);
        return new Endpoint(parts[0], parts[1], List.of(), access, summary, null, answer, handler);
    }

    /** An endpoint that answers 204, with no body. */
    static Endpoint of(
            String route, Access access, String summary, Function<ApiRequest, CompletableFuture<Void>> handler) {
        return of(route, access, summary, Void.class, handler);
    }

    /** The same, with each call going through a function that is given the call to make. */
    Endpoint around(Function<Supplier<CompletableFuture<?>>, CompletableFuture<?>> wrapper) {
        return new Endpoint(
                method,
                path,
                query,
                access,
                summary,
                body,
                answer,
                request -> wrapper.apply(() -> handler.apply(request)));
    }

    /**
     * A GET that needs no token also answers HEAD, as load balancers and uptime checks expect. Other GETs do not,
     * because one may write, as OsmAnd's does.
     */
    List<String> methods() {
        return method.equals("GET") && access == Access.ANYONE ? List.of(method, "HEAD") : List.of(method);
    }

    /** A zone's outline, and the backlog of a phone that would resend it for days, may be larger than {@code limits.frame}. */
    boolean takesALargeBody() {
        return access == Access.TRACKER || (body == JsonNode.class && method.equals("PUT"));
    }

    Endpoint withBody(Class<?> type) {
        return new Endpoint(method, path, query, access, summary, type, answer, handler);
    }

    Endpoint withQuery(Parameter... parameters) {
        return new Endpoint(method, path, List.of(parameters), access, summary, body, answer, handler);
    }
}

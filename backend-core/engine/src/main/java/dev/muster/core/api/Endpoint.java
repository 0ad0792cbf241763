package dev.muster.core.api;

import dev.muster.core.model.Unavailable;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One route.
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
        Who who,
        String summary,
        @Nullable Class<?> body,
        Class<?> answer,
        Function<Call, ? extends CompletableFuture<?>> handler) {
    public static final Pattern PARAMETER = Pattern.compile("\\{(\\w+)}");

    /** A body that is not to be turned into JSON. */
    record Text(String contentType, String body) {}

    /** From {@code "GET /path"}. */
    static <T> Endpoint of(
            String route, Who who, String summary, Class<T> answer, Function<Call, CompletableFuture<T>> handler) {
        String[] parts = route.split(" ", 2);
        return new Endpoint(parts[0], parts[1], List.of(), who, summary, null, answer, handler);
    }

    /** One that answers 204. */
    static Endpoint of(String route, Who who, String summary, Function<Call, CompletableFuture<Void>> handler) {
        return of(route, who, summary, Void.class, handler);
    }

    /** The same, but answering 503 until the node has started. */
    public Endpoint once(BooleanSupplier started) {
        return new Endpoint(
                method,
                path,
                query,
                who,
                summary,
                body,
                answer,
                call -> started.getAsBoolean()
                        ? handler.apply(call)
                        : CompletableFuture.failedFuture(new Unavailable("This node is still starting.")));
    }

    /** An open GET also answers HEAD, as load balancers and uptime checks expect. A guarded one may write, as OsmAnd's does. */
    List<String> methods() {
        return method.equals("GET") && who == Who.ANYONE ? List.of(method, "HEAD") : List.of(method);
    }

    Endpoint taking(Class<?> type) {
        return new Endpoint(method, path, query, who, summary, type, answer, handler);
    }

    Endpoint asking(Parameter... parameters) {
        return new Endpoint(method, path, List.of(parameters), who, summary, body, answer, handler);
    }
}

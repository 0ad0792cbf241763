package dev.muster.core.api;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * One route.
 *
 * @param path with its parameters in braces
 * @param handler runs on the node's loop. Its result is sent as JSON; none is a 204, and a {@link Text} goes as it is
 */
public record Endpoint(
        String method, String path, Who who, String summary, Function<Call, CompletableFuture<?>> handler) {
    static final Pattern PARAMETER = Pattern.compile("\\{(\\w+)}");

    /** A body that is not to be turned into JSON. */
    record Text(String contentType, String body) {}

    /** From {@code "GET /path"}. */
    static Endpoint of(String route, Who who, String summary, Function<Call, CompletableFuture<?>> handler) {
        String[] parts = route.split(" ", 2);
        return new Endpoint(parts[0], parts[1], who, summary, handler);
    }

    boolean takesBody() {
        return !method.equals("GET") && !method.equals("DELETE");
    }
}

package dev.muster.core.store.redis;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.StoreError;
import dev.muster.core.model.Unavailable;
import dev.muster.core.ops.ShardsView;
import io.lettuce.core.RedisCommandExecutionException;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns what Lettuce throws into a {@link Refusal} or an {@link Unavailable}. */
final class RedisErrors {
    /** What a script is told when it meets a slot move or a failover, or is stopped by hand. */
    private static final Pattern PASSING_IN_A_SCRIPT =
            Pattern.compile("cluster|migrat|rehashing|killed", Pattern.CASE_INSENSITIVE);

    private RedisErrors() {}

    /**
     * Whether Redis would give the same error again: a key of another type, or a fault in a script. A command that fails
     * inside a script keeps its own code, such as {@code OOM}, so those still pass.
     */
    static boolean isPermanent(Throwable failure) {
        String message = Futures.message(failure);
        return is(failure, "WRONGTYPE")
                || is(failure, "CROSSSLOT")
                || (is(failure, "ERR")
                        && message.contains("script")
                        && !PASSING_IN_A_SCRIPT.matcher(message).find());
    }

    static <T> CompletableFuture<T> translated(CompletableFuture<T> call) {
        return call.exceptionallyCompose(failure -> failedFuture(translate(failure)));
    }

    static RuntimeException translate(Throwable failure) {
        Throwable cause = Futures.cause(failure);
        Throwable root = cause;
        while (!isTranslated(root) && root.getCause() != null) {
            root = root.getCause();
        }
        if (isTranslated(root)) {
            return (RuntimeException) root;
        }
        // Netty's native transport puts the name of its system call first.
        String message = Futures.message(root).replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", "");
        if (message.startsWith("OOM ")) {
            return Unavailable.full(ShardsView.Server.FULL, cause);
        }
        return Stream.of("NOPERM", "NOAUTH", "WRONGPASS").anyMatch(message::startsWith)
                ? new Refusal(Refusal.Code.FORBIDDEN, "Redis refused: " + message)
                : new Unavailable(explain(message), cause);
    }

    private static boolean isTranslated(Throwable failure) {
        return failure instanceof Unavailable || failure instanceof Refusal || failure instanceof StoreError;
    }

    static String explain(String message) {
        return switch (message.split(" ", 2)[0]) {
            case "CLUSTERDOWN" ->
                "Redis failed: " + message
                        + ". If only one shard is down, set cluster-require-full-coverage no, so that the others go on.";
            case "READONLY" -> "Redis's address leads to a replica, which refuses writes. It must lead to the primary.";
            case "WRONGTYPE" ->
                "A key in Redis has one of Muster's names and another type. If another program shares this Redis, set redis.prefix.";
            default -> "Redis failed: " + message;
        };
    }

    /** Whether Redis answered with this error code. */
    static boolean is(Throwable failure, String code) {
        return Futures.cause(failure) instanceof RedisCommandExecutionException error
                && Futures.message(error).startsWith(code);
    }
}

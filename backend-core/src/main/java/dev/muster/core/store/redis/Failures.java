package dev.muster.core.store.redis;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.model.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import io.lettuce.core.RedisCommandExecutionException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Turns what Lettuce throws into the two ways that a port fails. */
final class Failures {
    private Failures() {}

    static <T> CompletableFuture<T> translated(CompletableFuture<T> call) {
        return call.exceptionallyCompose(failure -> failedFuture(translate(failure)));
    }

    static RuntimeException translate(Throwable failure) {
        Throwable cause = Futures.cause(failure);
        if (cause instanceof Unavailable || cause instanceof Refusal) {
            return (RuntimeException) cause;
        }
        Throwable root = cause;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        // Netty's native transport puts the name of its system call first.
        String message = Futures.message(root).replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", "");
        return Stream.of("NOPERM", "NOAUTH", "WRONGPASS").anyMatch(message::startsWith)
                ? new Refusal(Refusal.Code.FORBIDDEN, "Redis refused: " + message)
                : new Unavailable("Redis failed: " + message, cause);
    }

    /** Whether Redis answered with this error code. */
    static boolean is(Throwable failure, String code) {
        return Futures.cause(failure) instanceof RedisCommandExecutionException error
                && Futures.message(error).startsWith(code);
    }
}

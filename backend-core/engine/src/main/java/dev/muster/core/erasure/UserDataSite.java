package dev.muster.core.erasure;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * One place that holds users' data, such as a table or a set of keys, with how to count and erase one user's part.
 * Erasing is safe to repeat.
 *
 * @param count how many keys, rows or entries name the user
 */
public record UserDataSite(
        Store store,
        String name,
        Function<UserId, CompletableFuture<Long>> count,
        Function<UserId, CompletableFuture<Void>> erase) {
    public enum Store implements WireEnum {
        LIVE,
        DURABLE
    }

    /** Treats several sites as one, under the first one's name. */
    public static UserDataSite together(List<UserDataSite> parts) {
        return new UserDataSite(
                parts.get(0).store(),
                parts.get(0).name(),
                user -> Futures.each(parts, part -> part.count().apply(user))
                        .thenApply(counts ->
                                counts.stream().mapToLong(Long::longValue).sum()),
                user -> Futures.each(parts, part -> part.erase().apply(user)).thenRun(() -> {}));
    }
}

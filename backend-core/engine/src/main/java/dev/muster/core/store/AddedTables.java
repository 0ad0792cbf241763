package dev.muster.core.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Whether a store has the tables of one of the {@link Deployment#ADDITIONS}. An operator's attachment creates nothing, so it may
 * meet a store that no upgraded node has started on yet, and one may start while it is attached. A missing table reads
 * as an empty one.
 */
public final class AddedTables {
    private final Supplier<CompletableFuture<Boolean>> look;
    private volatile boolean present;

    public AddedTables(Supplier<CompletableFuture<Boolean>> look) {
        this.look = look;
    }

    public <T> CompletableFuture<T> orElse(T absent, Supplier<CompletableFuture<T>> read) {
        return present ? read.get() : arePresent().thenCompose(found -> found ? read.get() : completedFuture(absent));
    }

    public UserDataSite orEmpty(UserDataSite userData) {
        return new UserDataSite(
                userData.store(),
                userData.name(),
                user -> orElse(0L, () -> userData.count().apply(user)),
                user -> arePresent()
                        .thenCompose(found -> found ? userData.erase().apply(user) : Futures.done()));
    }

    private CompletableFuture<Boolean> arePresent() {
        return present
                ? completedFuture(true)
                : look.get().thenApply(found -> {
                    if (found) {
                        present = true;
                    }
                    return found;
                });
    }
}

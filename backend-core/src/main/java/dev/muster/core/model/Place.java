package dev.muster.core.model;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * One place that holds users' data. Erasing is safe to repeat.
 *
 * @param count how many keys, rows or entries name the user
 */
public record Place(
        Store store,
        String name,
        Function<UserId, CompletableFuture<Long>> count,
        Function<UserId, CompletableFuture<Void>> erase) {
    public enum Store implements Worded {
        LIVE,
        DURABLE
    }
}

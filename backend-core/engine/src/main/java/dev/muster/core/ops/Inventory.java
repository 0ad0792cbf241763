package dev.muster.core.ops;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What each place in the catalogue holds of one user. */
@SchemaName("Inventory")
public record Inventory(List<SiteCount> places) {
    /** {@code count} is null, and {@code problem} says why, if the place could not be read. */
    @SchemaName("InventoryLine")
    public record SiteCount(
            UserDataSite.Store store,
            String place,
            @Nullable Long count,
            @Nullable String problem) {}

    public static CompletableFuture<Inventory> take(List<UserDataSite> sites, UserId user) {
        return Futures.each(
                        sites,
                        userData -> Futures.attempt(() -> userData.count().apply(user))
                                .handle((count, failure) -> new SiteCount(
                                        userData.store(),
                                        userData.name(),
                                        count,
                                        failure == null ? null : Futures.message(failure))))
                .thenApply(Inventory::new);
    }

    /** Whether every place was read, and holds nothing. */
    public boolean isEmpty() {
        return places.stream().allMatch(line -> Objects.equals(line.count(), 0L));
    }
}

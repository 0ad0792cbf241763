package dev.muster.core.ops;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.SchemaName;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How much of one user's data each place holds. */
@SchemaName("Inventory")
public record Inventory(List<SiteCount> places) {
    /** {@code count} is null, and {@code problem} says why, if the place could not be read. */
    @SchemaName(value = "InventoryEntry", alias = "InventoryLine")
    public record SiteCount(
            UserDataSite.Store store,
            String place,
            @Nullable Long count,
            @Nullable String problem) {}

    /** Whether every place was read, and holds nothing. */
    public boolean isEmpty() {
        return places.stream().allMatch(line -> Objects.equals(line.count(), 0L));
    }
}

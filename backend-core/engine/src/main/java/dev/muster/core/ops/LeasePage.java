package dev.muster.core.ops;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Devices with their leases as the live store has them. Asking again with the same cursor refreshes the page.
 *
 * @param unreadable how many devices were left out because their shard did not answer
 * @param next the cursor of the following page; null after the last
 */
@SchemaName("LeasePage")
public record LeasePage(
        List<Row> rows, int unreadable, @Nullable String next) {

    /** One device. {@code leaseMs} is the time left: null with no lease, or a lease that never runs out. */
    @SchemaName(value = "Lease", alias = "LeasePageRow")
    public record Row(
            UserId user,
            DeviceId device,
            State state,
            String node,
            Instant connectedAt,
            @Nullable Long leaseMs) {}
}

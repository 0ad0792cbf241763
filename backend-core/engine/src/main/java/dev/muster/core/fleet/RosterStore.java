package dev.muster.core.fleet;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Page;
import dev.muster.core.model.UserId;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Each node's <b>roster</b>: the connections and watches that it has put into the live store, listed so that a survivor
 * can clean up after it.
 */
public record RosterStore(Entries<ConnectedDevice> connections, Entries<UserId> watches) {
    /** One connection of a node. */
    public record ConnectedDevice(UserId user, DeviceId device, long connection) {}

    /** One kind of entry. Every write is safe to repeat, and takes at least one entry. */
    public interface Entries<T> {
        CompletableFuture<Void> add(RosterId roster, List<T> entries);

        CompletableFuture<Void> remove(RosterId roster, List<T> entries);

        CompletableFuture<Boolean> contains(RosterId roster, T entry);

        /** The size is a hint: a page may hold somewhat more or fewer. */
        CompletableFuture<Page<T>> page(RosterId roster, String cursor, int size);
    }
}

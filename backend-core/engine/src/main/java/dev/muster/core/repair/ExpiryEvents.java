package dev.muster.core.repair;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.UserId;
import java.util.function.BiConsumer;

/** The live store's own notices that a lease has run out. They may be late, repeated or never sent. */
public interface ExpiryEvents {
    /** Calls the listener, on any thread, until the store is closed. It never changes a server's configuration. */
    void listen(BiConsumer<UserId, DeviceId> listener);
}

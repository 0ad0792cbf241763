package dev.muster.core.fleet;

import dev.muster.core.model.Unavailable;
import java.util.concurrent.CompletableFuture;

/** Lets one node notice that a shard of the live store may have lost writes. */
public interface LossMarker {
    /**
     * Checks this node's marker in one slot, and which server is that slot's primary. False if the marker was missing or
     * old, or the server has been replaced or restarted, since the last check that succeeded; the marker is then written
     * again. A slot's first check writes it and is true. Fails with {@link Unavailable} if the shard does not answer.
     * Markers of a node that has stopped checking run out by themselves.
     *
     * @param renew whether to write the marker even if it is intact
     */
    CompletableFuture<Boolean> intact(int slot, boolean renew);
}

package dev.muster.core.ops;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.sweep.SweepChange;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepRun;
import java.util.concurrent.CompletableFuture;

/** Changes a deployment in someone's name, and writes each action to the audit log. Whoever may only read is never given one. */
public interface Operator {
    /** Starts a stored sweep, which a node resumes if this process dies. */
    SweepRun sweep(SweepPlan plan, boolean apply);

    /** Changes a stored sweep, wherever it runs. One whose owner has gone is taken over. */
    CompletableFuture<Void> changeSweep(String sweep, SweepChange change);

    /** Repairs what a sweep would find in one account, and reports on it afresh. */
    CompletableFuture<UserReport> repair(UserId user);

    /** Closes a device's socket with 4003 and ends its lease. Nothing stops it from connecting again. */
    CompletableFuture<UserReport> disconnect(UserId user, DeviceId device);

    /** Refuses every token that a user has been issued until now, and closes the sockets that hold one. */
    CompletableFuture<Void> withdrawTokens(UserId user);

    /** A store that fails on the way gives an incomplete receipt. */
    CompletableFuture<ErasureReceipt> erase(UserId user);

    /**
     * Asks the running node of this name to drain. The wish is stored, and the node finds it with its next beat.
     *
     * @param evenIfLast whether to go on when no other node could take its clients
     */
    CompletableFuture<Void> drain(String node, boolean evenIfLast);

    /** Pins the cell that holds this geohash. The nodes adopt the policy within seconds. */
    CompletableFuture<Void> pin(String geohash, PinRequest order);

    CompletableFuture<Void> unpin(String geohash);

    /** Keeps a forecast for 7 days, for the deployment as it is now, in place of the cell's last. */
    CompletableFuture<Void> saveForecast(String geohash, Forecast.Crowd crowd);

    /** Only writes to the audit log: for an unlock, or a drill. */
    CompletableFuture<Void> note(String what);
}

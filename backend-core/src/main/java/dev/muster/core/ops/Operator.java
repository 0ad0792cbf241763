package dev.muster.core.ops;

import dev.muster.core.model.UserId;
import java.util.concurrent.CompletableFuture;

/** Changes a deployment. Whoever may only read is never given one. */
public interface Operator {
    /** Starts a sweep that repairs what it finds. */
    SweepRun sweep(SweepPlan plan);

    /** Repairs what a sweep would find in one account, and reports on it afresh. */
    CompletableFuture<UserReport> repair(UserId user);

    /**
     * Asks the running node of this name to drain. The wish is stored, and the node finds it with its next beat.
     *
     * @param evenIfLast whether to go on when no other node could take its clients
     */
    CompletableFuture<Void> drain(String node, boolean evenIfLast);
}

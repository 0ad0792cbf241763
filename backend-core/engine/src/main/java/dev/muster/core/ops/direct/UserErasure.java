package dev.muster.core.ops.direct;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.joining;

import dev.muster.core.erasure.Fence;
import dev.muster.core.erasure.FenceStore;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Author;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.ErasureReceipt;
import dev.muster.core.ops.Inventory;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Erases one user: fence, disconnect, delete, read back. The fence comes first, because a disconnect would otherwise
 * write last seen again after the delete. Nodes disconnect the user when they hear of it.
 */
record UserErasure(OpsStores opsStores, Loop loop, UserId user, Author by) {
    /** Time for a node to hear of the fence, and for a write that was on its way to land. */
    private static final Duration SETTLES_IN = ofMillis(1_200);

    private static final int ROUNDS = 4;

    CompletableFuture<ErasureReceipt> run(DeploymentView deployment) {
        FenceStore fences = opsStores.requireDurable().fences();
        return opsStores
                .inventory(user)
                .thenCompose(before -> opsStores
                        .registry()
                        .memberList()
                        .thenCompose(memberList -> {
                            Fence fence = fences.closing(user, memberList.at());
                            return fences.write(fence)
                                    .thenCompose(fenced -> delete(ROUNDS))
                                    .thenCompose(empty ->
                                            opsStores.requireDurable().purge().get())
                                    .thenCompose(purged -> fences.write(fence.at(Fence.Stage.ERASED, memberList.at())));
                        })
                        .handle((done, failure) -> Optional.ofNullable(failure).map(Futures::message))
                        .thenCompose(problem -> opsStores
                                .inventory(user)
                                .thenApply(after -> new ErasureReceipt(
                                        deployment.name(),
                                        fences.digest(user),
                                        by.name(),
                                        loop.clock().now(),
                                        problem.isEmpty(),
                                        before,
                                        after,
                                        problem.orElse(null)))));
    }

    /**
     * Erases every place, waits, and reads them back, for up to this many rounds. A place that fails does not stop the
     * others.
     */
    private CompletableFuture<Void> delete(int rounds) {
        return Futures.each(
                        opsStores.userData(),
                        userData -> Futures.attempt(() -> userData.erase().apply(user)))
                .thenCompose(deleted -> loop.call(() -> loop.after(SETTLES_IN)))
                .thenCompose(waited -> opsStores.inventory(user))
                .thenCompose(left -> {
                    if (left.isEmpty()) {
                        return Futures.done();
                    }
                    return rounds > 1
                            ? delete(rounds - 1)
                            : failedFuture(new Unavailable(left.places().stream()
                                    .filter(line -> !Objects.equals(line.count(), 0L))
                                    .map(Inventory.SiteCount::place)
                                    .collect(joining(", ", "Not yet empty: ", "."))));
                });
    }
}

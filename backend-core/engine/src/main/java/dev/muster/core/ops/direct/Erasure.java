package dev.muster.core.ops.direct;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.joining;

import dev.muster.core.erasure.Fence;
import dev.muster.core.erasure.FenceBook;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Author;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.Inventory;
import dev.muster.core.ops.Receipt;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Erases one user: fence, disconnect, delete, read back. The fence comes first, because a disconnect would otherwise write
 * last seen again after the delete. Nodes disconnect the user when they hear of it.
 */
record Erasure(Sources sources, Loop loop, UserId user, Author by) {
    /** Time for a node to hear of the fence, and for a write that was on its way to land. */
    private static final Duration SETTLES_IN = ofMillis(1_200);

    private static final int ROUNDS = 4;

    CompletableFuture<Receipt> run(DeploymentView deployment) {
        FenceBook fences = sources.requireDurable().fences();
        return Inventory.take(sources.catalogue(), user)
                .thenCompose(before -> sources.registry()
                        .roll()
                        .thenCompose(roll -> {
                            Fence fence = fences.closing(user, roll.at());
                            return fences.write(fence)
                                    .thenCompose(fenced -> delete(ROUNDS))
                                    .thenCompose(empty ->
                                            sources.requireDurable().purge().get())
                                    .thenCompose(purged -> fences.write(fence.at(Fence.Stage.ERASED, roll.at())));
                        })
                        .handle((done, failure) -> Optional.ofNullable(failure).map(Futures::message))
                        .thenCompose(problem -> Inventory.take(sources.catalogue(), user)
                                .thenApply(after -> new Receipt(
                                        deployment.name(),
                                        fences.digest(user),
                                        by.name(),
                                        loop.clock().now(),
                                        problem.isEmpty(),
                                        before,
                                        after,
                                        problem.orElse(null)))));
    }

    /** A place that fails holds up no other. */
    private CompletableFuture<Void> delete(int rounds) {
        return Futures.each(
                        sources.catalogue(),
                        place -> Futures.attempt(() -> place.erase().apply(user)))
                .thenCompose(deleted -> loop.call(() -> loop.after(SETTLES_IN)))
                .thenCompose(waited -> Inventory.take(sources.catalogue(), user))
                .thenCompose(left -> {
                    if (left.isEmpty()) {
                        return Futures.done();
                    }
                    return rounds > 1
                            ? delete(rounds - 1)
                            : failedFuture(new Unavailable(left.places().stream()
                                    .filter(line -> !Objects.equals(line.count(), 0L))
                                    .map(Inventory.Line::place)
                                    .collect(joining(", ", "Not yet empty: ", "."))));
                });
    }
}

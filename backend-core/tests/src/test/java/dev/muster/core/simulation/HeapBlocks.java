package dev.muster.core.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.people.BlockStore;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** The {@link HeapStore}'s blocks. */
final class HeapBlocks implements BlockStore {
    private record Block(UserId user, UserId other) {}

    private final Set<Block> blocks = new HashSet<>();

    @Override
    public CompletableFuture<Lists> blocksOf(UserId user) {
        return completedFuture(new Lists(
                blocks.stream()
                        .filter(block -> block.user().equals(user))
                        .map(Block::other)
                        .collect(Collectors.toSet()),
                blocks.stream()
                        .filter(block -> block.other().equals(user))
                        .map(Block::user)
                        .collect(Collectors.toSet())));
    }

    @Override
    public CompletableFuture<Boolean> hasBlocked(UserId user, UserId other) {
        return completedFuture(blocks.contains(new Block(user, other)));
    }

    @Override
    public CompletableFuture<Void> block(UserId user, UserId other) {
        blocks.add(new Block(user, other));
        return Futures.done();
    }

    @Override
    public CompletableFuture<Void> unblock(UserId user, UserId other) {
        blocks.remove(new Block(user, other));
        return Futures.done();
    }

    @Override
    public UserDataSite userData() {
        return HeapStore.place(
                PLACE,
                blocks,
                (block, user) -> block.user().equals(user) || block.other().equals(user));
    }
}

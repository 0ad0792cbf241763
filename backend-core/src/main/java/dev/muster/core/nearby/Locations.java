package dev.muster.core.nearby;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.bus.Post;
import dev.muster.core.bus.Topic;
import dev.muster.core.model.Clock;
import dev.muster.core.model.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sharer's side of nearby friends: storing rules and positions, and publishing each change. */
public final class Locations {
    private final Positions positions;
    private final @Nullable RulesStore rules;
    private final Post post;
    private final Clock clock;
    private final Telemetry telemetry;
    private final NearbySettings settings;

    /** Without a durable store it can only remove positions. */
    public Locations(
            Positions positions,
            @Nullable RulesStore rules,
            Post post,
            Clock clock,
            Telemetry telemetry,
            NearbySettings settings) {
        this.positions = positions;
        this.rules = rules;
        this.post = post;
        this.clock = clock;
        this.telemetry = telemetry;
        this.settings = settings;
    }

    /** The live store comes first, so that switching sharing off works even while the durable store is down. */
    public CompletableFuture<Sharing> share(UserId user, SharingRequest request) {
        Sharing sharing = request.from(clock.now(), settings.maxOverrides());
        return positions.share(user, sharing).thenCompose(moved -> {
            routes(user, moved, post::send);
            return requireNonNull(rules)
                    .save(user, new Rules(sharing, moved.version()))
                    .thenApply(saved -> sharing);
        });
    }

    /** Answers with the advised wait before the next position. */
    public CompletableFuture<Duration> locate(UserId user, LocationRequest request) {
        Position position = request.position();
        Instant at = request.measuredAt(clock.now());
        Supplier<CompletableFuture<Positions.Put>> put =
                () -> positions.put(user, position, at, settings.positionLife());
        return put.get()
                .thenCompose(first -> first == Positions.Put.Refused.NO_RULES
                        ? restoreRules(user).thenCompose(restored -> put.get())
                        : completedFuture(first))
                .thenApply(outcome -> {
                    if (outcome instanceof Positions.Put.Stored stored) {
                        telemetry.count(Count.LOCATIONS);
                        routes(user, stored.moved(), post::send);
                    } else if (outcome == Positions.Put.Refused.OFFLINE) {
                        throw new Refusal(Refusal.Code.OFFLINE, "Only a user who is online or away has a position.");
                    } else if (outcome != Positions.Put.Refused.OLDER) {
                        throw new Refusal(Refusal.Code.NOT_SHARING, "Sharing is off. Turn it on first.");
                    }
                    return settings.interval();
                });
    }

    /** Takes away the position of a user who has no lease, and tells their friends. */
    public CompletableFuture<Void> removeIfOffline(UserId user) {
        return positions.removeIfOffline(user).thenCompose(removed -> {
            List<CompletableFuture<Void>> tries = new ArrayList<>();
            removed.ifPresent(moved -> routes(
                    user,
                    moved,
                    (topic, move) -> tries.add(post.publish(topic, move).exceptionally(failure -> {
                        post.send(topic, move);
                        return null;
                    }))));
            return Futures.all(tries).thenRun(() -> {});
        });
    }

    /** Puts the saved rules back if the live store has lost them, or has been rolled back to older ones. */
    CompletableFuture<Void> restoreRules(UserId user) {
        return requireNonNull(rules)
                .load(user)
                .thenCompose(saved -> saved.map(found -> positions.restore(user, found))
                        .orElseGet(() -> completedFuture(Optional.empty())))
                .thenAccept(removed -> removed.ifPresent(moved -> routes(user, moved, post::send)));
    }

    /** A move goes to the cell that the user is in, the cell that they left, and the nodes where they are a viewer. */
    private void routes(UserId user, Positions.Moved moved, BiConsumer<Topic<Move>, Move> send) {
        Move move = Move.of(user, moved.version(), moved.after(), moved.holders(), clock.now());
        Stream.of(moved.before(), move.spot() == null ? null : move.spot().position())
                .filter(Objects::nonNull)
                .map(settings.grid()::cell)
                .distinct()
                .forEach(cell -> send.accept(Move.inCell(cell), move));
        moved.holders().forEach(node -> send.accept(Move.inbox(node), move));
    }
}

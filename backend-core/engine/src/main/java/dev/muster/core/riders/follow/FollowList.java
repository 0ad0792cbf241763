package dev.muster.core.riders.follow;

import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Relations;
import dev.muster.core.people.WatchedCache;
import dev.muster.core.text.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The riders whom one connection follows. Blocks are applied as each frame is sent, and nothing is sent while they are not known. */
@LoopConfined
public final class FollowList {
    private final class Entry implements Runnable {
        final FollowedRider rider;

        @Nullable
        RiderUpdate sent;

        Entry(FollowedRider rider) {
            this.rider = rider;
        }

        @Override
        public void run() {
            RiderUpdate update = rider.update();
            Relations known = relations.value();
            if (update != null && known != null) {
                RiderUpdate shown =
                        known.blocked().contains(update.rider()) ? RiderUpdate.hidden(update.rider()) : update;
                if (!shown.equals(sent)) {
                    sent = shown;
                    push.accept(shown);
                }
            }
        }
    }

    private final Consumer<RiderUpdate> push;
    private final Following following;
    private final int most;
    private final Map<UserId, Entry> entries = new LinkedHashMap<>(2);
    private final WatchedCache<Relations>.Handle relations;

    FollowList(UserId viewer, Consumer<RiderUpdate> push, Following following, Following.Context context) {
        this.push = push;
        this.following = following;
        most = context.most();
        relations = context.people().relations().hold(viewer, this::pushChanges);
    }

    /**
     * Replaces the list, and pushes each rider who is new to it. A refusal changes nothing. If a store is away it fails, but the
     * list stands, and the pushes follow when the store is back.
     *
     * @param claim the riders whom the token allows
     * @param partial whether to end each rider whom it does not allow, rather than refuse
     */
    public CompletableFuture<Void> follow(List<UserId> riders, List<String> claim, boolean partial) {
        Set<UserId> wanted = new LinkedHashSet<>(riders);
        if (wanted.size() > most) {
            throw Refusal.pastLimit("riders to follow", most, "limits.watch");
        }
        Set<String> allowed = Set.copyOf(claim);
        List<UserId> refused = wanted.stream()
                .filter(rider -> !allowed.contains(rider.value()))
                .toList();
        if (!refused.isEmpty() && !partial) {
            throw new Refusal(
                    Refusal.Code.FORBIDDEN,
                    "The token's follow claim does not list " + Json.write(refused.get(0)) + ".");
        }
        refused.forEach(wanted::remove);
        refused.forEach(rider -> push.accept(RiderUpdate.end(rider)));
        removeIf(rider -> !wanted.contains(rider));
        List<CompletableFuture<Void>> reads = new ArrayList<>(List.of(relations.loaded()));
        for (UserId rider : wanted) {
            Entry entry = entries.computeIfAbsent(rider, first -> new Entry(following.of(rider)));
            reads.add(entry.rider.add(entry));
        }
        return Futures.every(reads)
                .whenComplete((read, failure) -> pushChanges())
                .thenRun(() -> {
                    if (relations.value() == null && !relations.isLoading()) {
                        throw new Unavailable("The user's blocks cannot be read.");
                    }
                });
    }

    /** Stops following those whom a fresh token does not list. */
    public void claimChanged(List<String> claim) {
        removeIf(rider -> !claim.contains(rider.value())).forEach(rider -> push.accept(RiderUpdate.end(rider)));
    }

    public void close() {
        removeIf(any -> true);
        relations.release();
    }

    private List<UserId> removeIf(Predicate<UserId> test) {
        List<UserId> removed = entries.keySet().stream().filter(test).toList();
        removed.forEach(rider -> following.release(rider, requireNonNull(entries.remove(rider))));
        return removed;
    }

    private void pushChanges() {
        List.copyOf(entries.values()).forEach(Entry::run);
    }
}

package dev.muster.core.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Page;
import dev.muster.core.model.Route;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.UserId;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The live store as a sweep needs it: a walk over every user, and the two repairs that settling cannot make. */
public interface Keyspace {
    /**
     * A part of the store that can be walked by itself: a Redis primary, or a partition of the memory store.
     *
     * @param id its address, or {@code partition N}
     * @param keys how many keys of any kind it holds now, against which progress is measured
     */
    record Segment(String id, long keys, List<SlotRange> slots) {}

    /**
     * A key that belongs to a user: an account, a device list or a watcher list, or a device's lease or route.
     *
     * @param device for a lease or a route
     */
    record UserKey(UserId user, @Nullable DeviceId device) {}

    /** A page of the walk, and how many keys of any kind it passed over. */
    record WalkPage(Page<UserKey> page, int keysWalked) {}

    /**
     * A key that has one of a user's key names, but not the type or contents that Muster gives it.
     *
     * @param stray the device that it is named for, if the user does not list that device; null if the account cannot
     *     be read without this key
     */
    record ForeignKey(String name, @Nullable DeviceId stray) {}

    int slotOf(UserId user);

    /** Every segment, including one that cannot be reached now (with no keys), whose walk then fails. */
    CompletableFuture<List<Segment>> segments();

    /** As {@link #segments}, for a caller that needs no counts of keys. It asks no server. */
    default CompletableFuture<List<Segment>> layout() {
        return segments();
    }

    /** Whether each segment is a server of its own. If so, a sweep walks them all at once, each at its full pace. */
    default boolean hasServers() {
        return true;
    }

    /** Walks about {@code keys} keys on from a cursor, skipping those that are not Muster's. Writes nothing. */
    CompletableFuture<WalkPage> walk(String segment, String cursor, int keys);

    /**
     * As {@link #walk}, giving each user who has a listed device, and perhaps others. It refuses a cursor that it could not
     * have given.
     */
    default CompletableFuture<Page<UserId>> walkConnected(String segment, String cursor, int keys) {
        return walk(segment, cursor, keys)
                .thenApply(walked -> new Page<>(
                        walked.page().items().stream()
                                .map(UserKey::user)
                                .distinct()
                                .toList(),
                        walked.page().next()));
    }

    /**
     * The foreign keys among those of a user, their listed devices and these strays. A store that is never shared has
     * none. Writes nothing.
     */
    default CompletableFuture<List<ForeignKey>> foreignKeys(UserId user, Set<DeviceId> strays) {
        return completedFuture(List.of());
    }

    /** Deletes the device's route if it is still this one, and leaves its lease. */
    CompletableFuture<Void> dropRoute(UserId user, DeviceId device, Route route);

    /** If the device's lease never runs out, makes it and its route run out after {@code time}; zero deletes them. */
    CompletableFuture<Void> makeMortal(UserId user, DeviceId device, Duration time);

    /** How many keys the user has. Writes nothing. */
    CompletableFuture<Long> keysOf(UserId user);

    /** Deletes all of a user's keys, and publishes nothing. */
    CompletableFuture<Void> erase(UserId user);
}

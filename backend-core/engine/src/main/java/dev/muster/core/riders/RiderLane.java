package dev.muster.core.riders;

import dev.muster.core.geo.Box;
import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Hashes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One of the partitions that riders are spread over in the live store. It holds their latest pings, an index of the
 * online ones by H3 cell, and the queue of pings for the durable store. Each method is one atomic step that is safe to
 * repeat, unless it says otherwise.
 */
public interface RiderLane {
    /** Part of the stored format: it decides which lane holds a rider. */
    int COUNT = 16;
    /** The resolution at which online riders are counted for a map. */
    int COUNTED_AT = 7;
    /** How long a lane keeps a rider who has not pinged, and a queue entry that has been saved. */
    Duration KEPT = Duration.ofDays(1);

    /** How many of a rider's dropped reports it keeps. */
    int DROPS_KEPT = 10;

    /** Up to this many riders with some tags are quicker to read one by one than to find among their cells. */
    int FEW_TAGGED = 100;

    /** The most online riders that one listing looks at. */
    int MAX_LISTED_FROM = 10_000;

    enum PingWrite {
        STORED,
        /** The ping was stored, but too many crossings were waiting to take its own. */
        STORED_WITHOUT_CROSSINGS,
        /** The rider's latest ping was not the one that the caller had read. */
        OVERTAKEN,
        QUEUE_FULL
    }

    record Queued(String id, Ping ping) {}

    /**
     * The state of a lane.
     *
     * @param whole false from when it was created or emptied until it has been restored
     * @param unsaved pings in the queue, and late fixes
     * @param latest the online riders whose pings will last longest
     */
    record Summary(boolean whole, long online, long unsaved, List<Ping> latest) {}

    /** A lane after it was tidied, and the last pings of the riders who were taken out of the index. */
    record Tidied(Summary summary, List<Ping> lapsed) {}

    /** The riders who match a filter and are online now, in some cells of one resolution and within some metres of a point. */
    record Search(List<Long> cells, Position from, double meters, int limit, Instant now, Filter filter) {}

    /** Riders who have all of some tags, and are in a box if it has one. */
    record Filter(Tags tags, @Nullable Box within, boolean busyToo) {
        public static final Filter FREE = new Filter(Tags.NONE, null, false);
    }

    /** Online riders, and whether the lane has more of them than it looked at. */
    record Listing(List<Ping> latest, boolean cutShort) {}

    static int of(UserId rider) {
        return Math.floorMod(Hashes.of(rider.value()), COUNT);
    }

    CompletableFuture<Optional<Ping>> read(UserId rider);

    /**
     * Stores, indexes and queues a ping, if the rider's latest ping still has the time {@code after}. Null means that
     * they must have none. The ping's crossings are queued with it, if fewer than {@code queueHolds} are waiting.
     */
    CompletableFuture<PingWrite> put(Ping ping, @Nullable Instant after, int queueHolds, @Nullable Crossings crossings);

    /** Oldest first. They stay until they are removed. */
    CompletableFuture<List<Crossings>> crossings(int most);

    CompletableFuture<Void> removeCrossings(List<Crossings> sent);

    /** Keeps a late fix until the durable store is back. False if {@code queueHolds} are waiting already. */
    CompletableFuture<Boolean> addLate(Ping late, int queueHolds);

    /** Oldest first. They stay until they are removed. */
    CompletableFuture<List<Ping>> late(int most);

    CompletableFuture<Void> removeLate(List<Ping> saved);

    /** Stores and indexes each that has a higher version than its rider's. Tags stay however long a rider is away. */
    CompletableFuture<Void> setTags(List<Tags.OfRider> tags);

    /** One for each rider, in their order. */
    CompletableFuture<List<Tags>> tags(List<UserId> riders);

    /** Takes them oldest first, and keeps them for as long as it would a ping. It is not safe to repeat. */
    CompletableFuture<Void> addDrops(UserId rider, List<DroppedReport> reports);

    /** Newest first. */
    CompletableFuture<List<DroppedReport>> drops(UserId rider);

    /** Whether a replica has confirmed every write that completed before this call. It waits only briefly. */
    CompletableFuture<Boolean> replicated();

    /** Oldest first. Anybody may take them, any number of times, until they are marked as saved. */
    CompletableFuture<List<Queued>> unsaved(int most);

    /** Marks entries as saved. Pass the whole of one answer of {@link #unsaved}. */
    CompletableFuture<Void> markSaved(List<Queued> entries);

    /** Stores and indexes each ping that is newer than its rider's latest, and queues none. */
    CompletableFuture<Void> restore(List<Ping> pings);

    CompletableFuture<Void> markWhole();

    /** Takes lapsed riders out of the index, and drops what has been {@link #KEPT} long enough. */
    CompletableFuture<Tidied> tidy(Instant now);

    /** Writes nothing. */
    CompletableFuture<Summary> summary(Instant now, int latest);

    /**
     * The nearest riders that match, in any order and perhaps with further matches. Empty if the lane has not been
     * restored.
     */
    CompletableFuture<Optional<List<Ping>>> search(Search search);

    /**
     * As {@link #search}, for free riders anywhere, whatever the search's cells. Empty also if more than {@link #FEW_TAGGED} have
     * its tags, of which it must have some.
     */
    CompletableFuture<Optional<List<Ping>>> searchByTags(Search search);

    /** The online riders whose pings will last longest, of those who have these tags, and this status if one is given. */
    CompletableFuture<Listing> list(Tags tags, @Nullable RiderStatus status, Instant now, int most);

    /** Online riders who have a position, by cell. */
    CompletableFuture<Map<Long, Long>> counts();

    /** Everything that names a rider. This and {@link #erase} walk the queue in steps. */
    CompletableFuture<Long> entriesOf(UserId rider);

    CompletableFuture<Void> erase(UserId rider);
}

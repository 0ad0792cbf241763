package dev.muster.core.store.memory;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.Crossings;
import dev.muster.core.riders.DroppedReport;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.riders.Tags;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rider lane in memory. No other program can read its queue, so an entry is dropped as soon as it is saved. */
final class MemoryLane implements RiderLane {
    private final Map<UserId, Ping> latest = new HashMap<>();
    private final NavigableSet<Ping> byTime =
            new TreeSet<>(Comparator.comparing(Ping::at).thenComparing(Ping::rider));

    private final Map<String, Ping> queue = new LinkedHashMap<>();
    private final Set<Crossings> crossings = new LinkedHashSet<>();
    private final Set<Ping> late = new LinkedHashSet<>();
    private final MemoryTags tags = new MemoryTags();
    private final MemoryRiderIndex index = new MemoryRiderIndex(tags);

    /** Newest first for each rider, and the riders by their newest, oldest first. */
    private final Map<UserId, List<DroppedReport>> drops = new LinkedHashMap<>();

    private long lastEntryId;
    private boolean whole;

    @Override
    public synchronized CompletableFuture<Optional<Ping>> read(UserId rider) {
        return completedFuture(Optional.ofNullable(latest.get(rider)));
    }

    @Override
    public synchronized CompletableFuture<PingWrite> put(
            Ping ping, @Nullable Instant after, int queueHolds, @Nullable Crossings crossed) {
        Ping before = latest.get(ping.rider());
        if (!Objects.equals(before == null ? null : before.at(), after)) {
            return completedFuture(PingWrite.OVERTAKEN);
        } else if (queue.size() >= queueHolds) {
            return completedFuture(PingWrite.QUEUE_FULL);
        }
        store(ping);
        queue.put(Long.toString(++lastEntryId), ping);
        return completedFuture(
                crossed == null || append(crossings, crossed, queueHolds)
                        ? PingWrite.STORED
                        : PingWrite.STORED_WITHOUT_CROSSINGS);
    }

    @Override
    public synchronized CompletableFuture<List<Crossings>> crossings(int most) {
        return completedFuture(crossings.stream().limit(most).toList());
    }

    @Override
    public synchronized CompletableFuture<Void> removeCrossings(List<Crossings> sent) {
        sent.forEach(crossings::remove);
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Boolean> addLate(Ping ping, int queueHolds) {
        return completedFuture(append(late, ping, queueHolds));
    }

    @Override
    public synchronized CompletableFuture<List<Ping>> late(int most) {
        return completedFuture(late.stream().limit(most).toList());
    }

    @Override
    public synchronized CompletableFuture<Void> removeLate(List<Ping> saved) {
        saved.forEach(late::remove);
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Void> setTags(List<Tags.OfRider> some) {
        for (Tags.OfRider each : some) {
            Ping ping = latest.get(each.rider());
            tags.set(each, ping != null && index.hasAsFree(ping));
        }
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<List<Tags>> tags(List<UserId> riders) {
        return completedFuture(riders.stream().map(tags::of).toList());
    }

    @Override
    public synchronized CompletableFuture<Void> addDrops(UserId rider, List<DroppedReport> reports) {
        List<DroppedReport> all = new ArrayList<>(requireNonNullElse(drops.remove(rider), List.of()));
        reports.forEach(report -> all.add(0, report));
        drops.put(rider, all.stream().limit(DROPS_KEPT).toList());
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<List<DroppedReport>> drops(UserId rider) {
        return completedFuture(drops.getOrDefault(rider, List.of()));
    }

    @Override
    public CompletableFuture<Boolean> replicated() {
        return completedFuture(false);
    }

    @Override
    public synchronized CompletableFuture<List<Queued>> unsaved(int most) {
        return completedFuture(queue.entrySet().stream()
                .limit(most)
                .map(entry -> new Queued(entry.getKey(), entry.getValue()))
                .toList());
    }

    @Override
    public synchronized CompletableFuture<Void> markSaved(List<Queued> entries) {
        entries.forEach(entry -> queue.remove(entry.id()));
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Void> restore(List<Ping> pings) {
        for (Ping ping : pings) {
            Ping before = latest.get(ping.rider());
            if (before == null || before.at().isBefore(ping.at())) {
                store(ping);
            }
        }
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Void> markWhole() {
        whole = true;
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Tidied> tidy(Instant now) {
        List<Ping> lapsed = index.lapsed(now).toList();
        lapsed.forEach(index::remove);
        drops.entrySet().stream()
                .takeWhile(each -> !each.getValue().get(0).at().plus(KEPT).isAfter(now))
                .map(Map.Entry::getKey)
                .toList()
                .forEach(drops::remove);
        while (queue.isEmpty()
                && !byTime.isEmpty()
                && !byTime.first().at().plus(KEPT).isAfter(now)) {
            forget(byTime.first().rider());
        }
        return summary(now, 0).thenApply(summary -> new Tidied(summary, lapsed));
    }

    @Override
    public synchronized CompletableFuture<Summary> summary(Instant now, int most) {
        return completedFuture(new Summary(
                whole,
                index.countOnline(now),
                (long) queue.size() + late.size(),
                index.online(now).limit(most).toList()));
    }

    @Override
    public synchronized CompletableFuture<Optional<List<Ping>>> search(Search search) {
        return completedFuture(whole ? Optional.of(index.search(search)) : Optional.empty());
    }

    @Override
    public synchronized CompletableFuture<Optional<List<Ping>>> searchByTags(Search search) {
        List<UserId> riders =
                tags.freeWith(search.filter().tags()).limit(FEW_TAGGED + 1L).toList();
        return completedFuture(
                !whole || riders.size() > FEW_TAGGED
                        ? Optional.empty()
                        : Optional.of(riders.stream()
                                .map(rider -> requireNonNull(latest.get(rider)))
                                .filter(ping -> index.matches(ping, search))
                                .toList()));
    }

    @Override
    public synchronized CompletableFuture<Listing> list(
            Tags wanted, @Nullable RiderStatus status, Instant now, int most) {
        List<Ping> found = index.online(now)
                .limit(MAX_LISTED_FROM)
                .filter(ping -> (status == null || ping.status() == status)
                        && tags.of(ping.rider()).hasAll(wanted))
                .limit(most)
                .toList();
        return completedFuture(new Listing(found, found.size() < most && index.countOnline(now) > MAX_LISTED_FROM));
    }

    @Override
    public synchronized CompletableFuture<Map<Long, Long>> counts() {
        return completedFuture(index.counts());
    }

    @Override
    public synchronized CompletableFuture<Long> entriesOf(UserId rider) {
        return completedFuture(Stream.of(
                                queue.values().stream().map(Ping::rider),
                                late.stream().map(Ping::rider),
                                crossings.stream().map(Crossings::rider))
                        .flatMap(riders -> riders)
                        .filter(rider::equals)
                        .count()
                + Stream.of(latest.containsKey(rider), drops.containsKey(rider), tags.has(rider))
                        .filter(has -> has)
                        .count());
    }

    @Override
    public synchronized CompletableFuture<Void> erase(UserId rider) {
        forget(rider);
        queue.values().removeIf(ping -> ping.rider().equals(rider));
        late.removeIf(ping -> ping.rider().equals(rider));
        crossings.removeIf(each -> each.rider().equals(rider));
        drops.remove(rider);
        tags.erase(rider);
        return Futures.done();
    }

    synchronized void clear() {
        Stream.of(latest, queue, drops).forEach(Map::clear);
        Stream.of(byTime, crossings, late).forEach(Set::clear);
        index.clear();
        tags.clear();
        whole = false;
    }

    private static <T> boolean append(Set<T> entries, T entry, int most) {
        boolean hasRoom = entries.size() < most;
        if (hasRoom) {
            entries.add(entry);
        }
        return hasRoom;
    }

    private void store(Ping ping) {
        forget(ping.rider());
        latest.put(ping.rider(), ping);
        byTime.add(ping);
        if (ping.online()) {
            index.add(ping);
        }
    }

    private void forget(UserId rider) {
        Ping before = latest.remove(rider);
        if (before != null) {
            byTime.remove(before);
            index.remove(before);
        }
    }
}

package dev.muster.core.store.memory;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.geo.Distance;
import dev.muster.core.geo.Hexes;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderLane;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rider lane in memory. No other program can read its queue, so an entry is dropped as soon as it is saved. */
final class MemoryLane implements RiderLane {
    private final Map<UserId, Ping> latest = new HashMap<>();
    private final NavigableSet<Ping> byTime =
            new TreeSet<>(Comparator.comparing(Ping::at).thenComparing(Ping::rider));
    private final NavigableSet<Ping> indexed =
            new TreeSet<>(Comparator.comparing(Ping::onlineUntil).thenComparing(Ping::rider));
    private final Long2ObjectMap<Set<Ping>> byCell = new Long2ObjectOpenHashMap<>();
    private final Map<String, Ping> queue = new LinkedHashMap<>();
    private long lastEntryId;
    private boolean whole;

    @Override
    public synchronized CompletableFuture<Optional<Ping>> read(UserId rider) {
        return completedFuture(Optional.ofNullable(latest.get(rider)));
    }

    @Override
    public synchronized CompletableFuture<PingWrite> put(Ping ping, @Nullable Instant after, int queueHolds) {
        Ping before = latest.get(ping.rider());
        if (!Objects.equals(before == null ? null : before.at(), after)) {
            return completedFuture(PingWrite.OVERTAKEN);
        } else if (queue.size() >= queueHolds) {
            return completedFuture(PingWrite.QUEUE_FULL);
        }
        store(ping);
        queue.put(Long.toString(++lastEntryId), ping);
        return completedFuture(PingWrite.STORED);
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
        List<Ping> lapsed = lapsed(now).toList();
        lapsed.forEach(this::unindex);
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
                indexed.size() - lapsed(now).count(),
                queue.size(),
                indexed.descendingSet().stream()
                        .limit(most)
                        .filter(ping -> ping.isOnlineAt(now))
                        .toList()));
    }

    @Override
    public synchronized CompletableFuture<Optional<List<Ping>>> search(Search search) {
        List<Ping> found = new ArrayList<>();
        for (long cell : search.cells()) {
            for (Ping ping : byCell.getOrDefault(cell, Set.of())) {
                if (Distance.meters(
                                        search.from(),
                                        requireNonNull(ping.location()).position())
                                <= search.meters()
                        && ping.isOnlineAt(search.now())) {
                    found.add(ping);
                }
            }
        }
        return completedFuture(whole ? Optional.of(found) : Optional.empty());
    }

    @Override
    public synchronized CompletableFuture<Map<Long, Long>> counts() {
        return completedFuture(byCell.long2ObjectEntrySet().stream()
                .filter(cell -> Hexes.resolution(cell.getLongKey()) == COUNTED_AT)
                .collect(Collectors.toMap(Long2ObjectMap.Entry::getLongKey, cell ->
                        (long) cell.getValue().size())));
    }

    @Override
    public synchronized CompletableFuture<Long> entriesOf(UserId rider) {
        return completedFuture(queue.values().stream()
                        .filter(ping -> ping.rider().equals(rider))
                        .count()
                + (latest.containsKey(rider) ? 1 : 0));
    }

    @Override
    public synchronized CompletableFuture<Void> erase(UserId rider) {
        forget(rider);
        queue.values().removeIf(ping -> ping.rider().equals(rider));
        return Futures.done();
    }

    synchronized void clear() {
        Stream.of(latest, byCell, queue).forEach(Map::clear);
        byTime.clear();
        indexed.clear();
        whole = false;
    }

    private Stream<Ping> lapsed(Instant now) {
        return indexed.stream().takeWhile(ping -> !ping.isOnlineAt(now));
    }

    private void store(Ping ping) {
        forget(ping.rider());
        latest.put(ping.rider(), ping);
        byTime.add(ping);
        if (ping.online()) {
            indexed.add(ping);
            for (long cell : requireNonNull(ping.location()).cells()) {
                byCell.computeIfAbsent(cell, empty -> Collections.newSetFromMap(new IdentityHashMap<>(2)))
                        .add(ping);
            }
        }
    }

    private void forget(UserId rider) {
        Ping before = latest.remove(rider);
        if (before != null) {
            byTime.remove(before);
            unindex(before);
        }
    }

    private void unindex(Ping ping) {
        if (indexed.remove(ping)) {
            for (long cell : requireNonNull(ping.location()).cells()) {
                byCell.computeIfPresent(
                        cell, (same, riders) -> riders.remove(ping) && riders.isEmpty() ? null : riders);
            }
        }
    }
}

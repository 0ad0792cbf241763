package dev.muster.core.ops.direct;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.archive.Archive;
import dev.muster.core.archive.Event;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Cause;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.WireEnum;
import dev.muster.core.ops.Events;
import dev.muster.core.ops.Rates;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.report.Rollup;
import dev.muster.core.shard.Shard;
import dev.muster.core.telemetry.Count;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Reads the archive's events and roll-ups. */
record TimelineReader(Archive archive) {
    private static final int MAX_EVENTS = 2_000;
    private static final int MAX_ROLLUPS = 200_000;
    private static final Duration FINE_UP_TO = ofHours(2);
    /** Different nodes record the same event up to a timeout and a beat apart. */
    private static final Duration SAME_MOMENT = ofSeconds(3);

    CompletableFuture<Events> events(TimeRange range) {
        return Futures.each(
                        List.of(Archive.Series.EVENTS, Archive.Series.AUDIT),
                        series -> archive.read(series, range.from(), range.to(), MAX_EVENTS))
                .thenApply(both -> new Events(
                        withoutCopies(both.stream()
                                .flatMap(List::stream)
                                .map(entry -> entry.as(Event.class))
                                .sorted(Comparator.comparing(Event::at))
                                .toList()),
                        both.stream().anyMatch(series -> series.size() == MAX_EVENTS) ? true : null));
    }

    CompletableFuture<Rates> rates(TimeRange range) {
        if (range.length().compareTo(FINE_UP_TO) <= 0) {
            return read(Archive.Series.ROLLUPS, Rollup.STEP, range);
        }
        return read(Archive.Series.LONG_ROLLUPS, Rollup.LONG_STEP, range).thenCompose(coarse -> {
            List<Rates.Sample> points = coarse.points();
            TimeRange filled = points.isEmpty()
                    ? range
                    : new TimeRange(
                            points.get(0).at(),
                            points.get(points.size() - 1).at().plus(Rollup.LONG_STEP));
            return filled.length().compareTo(FINE_UP_TO) <= 0 ? rates(filled) : completedFuture(coarse);
        });
    }

    private CompletableFuture<Rates> read(Archive.Series series, Duration step, TimeRange range) {
        return archive.read(series, Rollup.startOf(range.from(), step), range.to(), MAX_ROLLUPS)
                .thenApply(entries -> new Rates(
                        step,
                        entries.stream()
                                .collect(Collectors.groupingBy(
                                        Archive.Entry::at,
                                        TreeMap::new,
                                        Collectors.mapping(entry -> entry.as(Rollup.class), Collectors.toList())))
                                .entrySet()
                                .stream()
                                .map(moment -> point(moment.getKey(), moment.getValue()))
                                .toList(),
                        entries.size() == MAX_ROLLUPS ? true : null));
    }

    private static Rates.Sample point(Instant at, List<Rollup> nodes) {
        double seconds = nodes.stream().mapToDouble(Rollup::seconds).max().orElseThrow();
        ToLongFunction<WireEnum> total = count -> nodes.stream()
                .mapToLong(node -> node.counts().getOrDefault(count.word(), 0L))
                .sum();
        return new Rates.Sample(
                at,
                nodes.stream().mapToLong(Rollup::connections).sum(),
                total.applyAsLong(Count.HEARTBEATS) / seconds,
                total.applyAsLong(Count.PUSHES) / seconds,
                total.applyAsLong(Count.HEARTBEATS_FAILED),
                total.applyAsLong(Count.FLAPS),
                total.applyAsLong(Cause.EXPIRED));
    }

    /** Drops the copies that other nodes recorded. Takes the events oldest first, and returns them newest first. */
    private static List<Event> withoutCopies(List<Event> recorded) {
        Map<List<Object>, Event> last = new HashMap<>();
        List<Event> events = new ArrayList<>();
        for (Event event : recorded) {
            List<Object> what = List.of(event.kind(), event.subject());
            Event before = last.get(what);
            if (before == null || event.at().isAfter(before.at().plus(SAME_MOMENT))) {
                last.put(what, event);
                Optional<Event> ofAnotherShard = events.stream()
                        .takeWhile(earlier -> !event.at().isAfter(earlier.at().plus(SAME_MOMENT)))
                        .filter(earlier -> isSameFault(earlier, event))
                        .findFirst();
                ofAnotherShard.ifPresentOrElse(
                        earlier -> events.set(events.indexOf(earlier), together(earlier, event)),
                        () -> events.add(0, event));
            }
        }
        return List.copyOf(events);
    }

    /** Each shard's outage or loss is recorded by itself. Those that began together are shown as one. */
    private static boolean isSameFault(Event earlier, Event later) {
        return earlier.kind() == later.kind()
                && (later.kind() == Event.Kind.OUTAGE || later.kind() == Event.Kind.DATA_LOSS);
    }

    private static Event together(Event earlier, Event later) {
        BitSet slots = earlier.slots().isEmpty() || later.slots().isEmpty()
                ? Shard.everySlot()
                : SlotRange.bits(earlier.slots());
        slots.or(SlotRange.bits(later.slots()));
        return Event.ofShards(
                earlier.at(),
                earlier.kind(),
                earlier.subject() + " and " + later.subject(),
                Duration.between(earlier.at(), Collections.max(List.of(earlier.end(), later.end()))),
                slots);
    }
}

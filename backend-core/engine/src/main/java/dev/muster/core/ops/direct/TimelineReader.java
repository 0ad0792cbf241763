package dev.muster.core.ops.direct;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.archive.Archive;
import dev.muster.core.archive.Event;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.SlotRange;
import dev.muster.core.ops.Events;
import dev.muster.core.ops.Incident;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.ops.health.IncidentStore;
import dev.muster.core.shard.Shard;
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
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the archive's events, the audit log and the incidents as one list. */
record TimelineReader(Archive archive) {
    private static final int MAX_EVENTS = 2_000;

    /** Different nodes record the same event up to a timeout and a beat apart. */
    private static final Duration SAME_MOMENT = ofSeconds(3);

    CompletableFuture<Events> events(TimeRange range, boolean everyKind) {
        CompletableFuture<List<Incident>> incidents =
                everyKind ? new IncidentStore(archive).overlapping(range) : completedFuture(List.of());
        return Futures.each(
                        List.of(Archive.Series.EVENTS, Archive.Series.NEWER_EVENTS, Archive.Series.AUDIT),
                        series -> archive.read(series, range.from(), range.to(), MAX_EVENTS))
                .thenCombine(incidents, (all, overlapping) -> {
                    List<Event> recorded = all.stream()
                            .flatMap(List::stream)
                            .map(entry -> entry.as(Event.class))
                            .toList();
                    Stream<Event> ofIncidents = overlapping.stream()
                            .filter(incident -> !incident.isRisk())
                            .map(TimelineReader::event);
                    return new Events(
                            withoutCopies(
                                    Stream.concat(withReturns(withoutDeathsOfLeavers(recorded), everyKind), ofIncidents)
                                            .sorted(Comparator.comparing(Event::at))
                                            .toList()),
                            all.stream().anyMatch(series -> series.size() == MAX_EVENTS) ? true : null);
                });
    }

    private static Event event(Incident incident) {
        String text = (incident.isOpen() ? "Still open: " : "") + incident.text();
        return new Event(
                incident.start(), Event.Kind.INCIDENT, incident.id(), text, incident.length(), List.of(), null);
    }

    /** The registry may lose a node's goodbye with its other data, and the others then take that node for dead. */
    private static List<Event> withoutDeathsOfLeavers(List<Event> recorded) {
        Map<String, Instant> left = recorded.stream()
                .filter(event -> event.kind() == Event.Kind.NODE_LEFT)
                .collect(Collectors.toMap(Event::subject, Event::at, (first, copy) -> first));
        return recorded.stream()
                .filter(event -> event.kind() != Event.Kind.NODE_DIED
                        || left.getOrDefault(event.subject(), Instant.MAX)
                                .isAfter(event.at().plus(SAME_MOMENT)))
                .toList();
    }

    /** A death that the node itself later called a silence is shown as that. */
    private static Stream<Event> withReturns(List<Event> recorded, boolean everyKind) {
        Map<Boolean, List<Event>> stalls =
                recorded.stream().collect(Collectors.partitioningBy(event -> event.kind() == Event.Kind.NODE_STALLED));
        Event.Kind kind = everyKind ? Event.Kind.NODE_STALLED : Event.Kind.NODE_DIED;
        return requireNonNull(stalls.get(false)).stream()
                .map(event -> requireNonNull(stalls.get(true)).stream()
                        .filter(stall -> event.kind() == Event.Kind.NODE_DIED
                                && stall.subject().equals(event.subject())
                                && !event.at().isBefore(stall.at())
                                && event.at().isBefore(stall.end()))
                        .findFirst()
                        .map(stall -> new Event(
                                stall.at(), kind, stall.subject(), stall.text(), stall.length(), List.of(), null))
                        .orElse(event));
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

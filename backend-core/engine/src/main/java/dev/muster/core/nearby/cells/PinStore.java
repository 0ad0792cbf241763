package dev.muster.core.nearby.cells;

import dev.muster.core.archive.Archive;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;

/**
 * The operators' pins. They are in the durable store, so they survive a loss of Redis and a time with no node running.
 * A cell has at most one pin in force, and one that waits to start and then replaces it.
 */
public record PinStore(Archive archive) {
    public static final int MOST = 100;
    public static final Duration LONGEST = Archive.Series.PINS.kept();

    /** Both by cell. */
    public record Pins(Map<String, Pin> inForce, Map<String, Pin> waiting) {}

    public CompletableFuture<Void> put(Pin pin) {
        return archive.put(Archive.Series.PINS, Archive.Entry.of(pin.at(), pin.cell(), pin));
    }

    /** Replaces the cell's waiting pin. These have a series of their own, or the first release would follow them at once. */
    public CompletableFuture<Void> schedule(Pin pin, Instant now) {
        return archive.put(Archive.Series.SCHEDULED_PINS, Archive.Entry.of(now, pin.cell(), pin));
    }

    /** It reads every entry that is still kept, since a limit would end the oldest pins in silence. */
    public CompletableFuture<Pins> read(Instant now) {
        return archive.latest(Archive.Series.PINS, now, Integer.MAX_VALUE)
                .thenCombine(
                        archive.latest(Archive.Series.SCHEDULED_PINS, now, Integer.MAX_VALUE),
                        (immediate, scheduled) -> at(now, immediate, scheduled));
    }

    /** Both lists are newest first. */
    private static Pins at(Instant now, List<Archive.Entry> immediate, List<Archive.Entry> scheduled) {
        Map<String, Pin> started = new TreeMap<>();
        immediate.forEach(entry -> started.computeIfAbsent(entry.id(), cell -> entry.as(Pin.class)));
        Map<String, Pin> waiting = new TreeMap<>();
        Map<String, Instant> nextMade = new HashMap<>();
        for (Archive.Entry entry : scheduled) {
            Pin pin = entry.as(Pin.class);
            Instant replacedAt = nextMade.put(entry.id(), entry.at());
            if (replacedAt != null && replacedAt.isBefore(pin.at())) {
                continue;
            }
            if (pin.at().isAfter(now)) {
                waiting.put(pin.cell(), pin);
            } else {
                started.merge(pin.cell(), pin, BinaryOperator.maxBy(Comparator.comparing(Pin::at)));
            }
        }
        for (Map<String, Pin> pins : List.of(started, waiting)) {
            pins.values()
                    .removeIf(pin -> !pin.until().isAfter(now) || !pin.until().isAfter(pin.at()));
        }
        return new Pins(started, waiting);
    }
}

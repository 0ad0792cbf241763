package dev.muster.core.nearby.cells;

import dev.muster.core.archive.Archive;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/**
 * The operators' pins. They are in the durable store, so they survive a loss of Redis and a time with no node running.
 */
public record PinStore(Archive archive) {
    public static final int MOST = 100;
    public static final Duration LONGEST = Archive.Series.PINS.kept();

    public CompletableFuture<Void> put(Pin pin) {
        return archive.put(Archive.Series.PINS, Archive.Entry.of(pin.at(), pin.cell(), pin));
    }

    /** By cell. It reads every entry that is still kept, since a limit would end the oldest pins in silence. */
    public CompletableFuture<Map<String, Pin>> inForce(Instant now) {
        return archive.latest(Archive.Series.PINS, now, Integer.MAX_VALUE).thenApply(newestFirst -> {
            Map<String, Pin> pins = new TreeMap<>();
            newestFirst.forEach(entry -> pins.computeIfAbsent(entry.id(), cell -> entry.as(Pin.class)));
            pins.values()
                    .removeIf(pin -> !pin.until().isAfter(now) || !pin.until().isAfter(pin.at()));
            return pins;
        });
    }
}

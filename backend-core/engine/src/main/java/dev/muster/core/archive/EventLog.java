package dev.muster.core.archive;

import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.telemetry.Telemetry;
import java.util.concurrent.CompletableFuture;

/** Writes a node's events to the archive, and keeps retrying while the durable store is unreachable. */
@LoopConfined
public final class EventLog {
    private final Archive archive;
    private final RetryQueue retries;

    public EventLog(Archive archive, Loop loop, Telemetry telemetry) {
        this.archive = archive;
        retries = new RetryQueue(loop, telemetry);
    }

    public void record(Event event) {
        retries.add(() -> write(archive, event));
    }

    /** Writes one event, with no retry. */
    public static CompletableFuture<Void> write(Archive archive, Event event) {
        return archive.put(
                event.kind() == Event.Kind.AUDIT
                        ? Archive.Series.AUDIT
                        : event.kind().isReleased() ? Archive.Series.EVENTS : Archive.Series.NEWER_EVENTS,
                Archive.Entry.of(event.at(), event.kind().word() + " " + event.subject(), event));
    }
}

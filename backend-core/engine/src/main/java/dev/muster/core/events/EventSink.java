package dev.muster.core.events;

import java.util.function.Supplier;

/** Where a feature hands its events. It never waits or fails, and may be called from any thread. */
public interface EventSink {
    EventSink NONE = (type, event) -> {};

    /** The event is made only if some receiver takes its type. */
    void send(EventType type, Supplier<AppEvent> event);
}

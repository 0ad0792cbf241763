package dev.muster.core.rooms;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import dev.muster.core.people.People;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** What all the rooms of one worker have in common. {@code numbers} gives the number of each announcement. */
record RoomContext(
        Announcement.Host self,
        AtomicLong numbers,
        People people,
        LoopContext fleet,
        TypedBus bus,
        Loop loop,
        Telemetry telemetry,
        RoomSettings settings) {
    long nanos() {
        return loop.clock().nanos();
    }

    /** By the live store's clock, which every host shares. */
    long micros() {
        return Clock.micros(fleet.clock().now());
    }

    boolean hasPassed(Duration time, long sinceNanos) {
        return nanos() - sinceNanos >= time.toNanos();
    }
}

package dev.muster.core.simulation;

import dev.muster.core.loop.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.PriorityQueue;

/**
 * A clock that moves only when told to. Tasks run on the caller's thread, ordered by due time and then by when they
 * were scheduled.
 */
public final class VirtualTime implements Clock {
    private static final Instant START = Instant.parse("2030-01-01T12:00:00Z");

    private record Task(long nanos, long number, Runnable work) implements Comparable<Task> {
        @Override
        public int compareTo(Task other) {
            return nanos == other.nanos ? Long.compare(number, other.number) : Long.compare(nanos, other.nanos);
        }
    }

    private final PriorityQueue<Task> tasks = new PriorityQueue<>();
    private long nanos;
    private long nextNumber;

    static Instant at(long nanos) {
        return START.plusNanos(nanos);
    }

    @Override
    public Instant now() {
        return at(nanos);
    }

    @Override
    public long nanos() {
        return nanos;
    }

    void after(Duration delay, Runnable work) {
        when(nanos + delay.toNanos(), work);
    }

    void when(long due, Runnable work) {
        tasks.add(new Task(Math.max(due, nanos), nextNumber++, work));
    }

    void pass(Duration time) {
        long end = nanos + time.toNanos();
        while (!tasks.isEmpty() && tasks.peek().nanos() <= end) {
            Task task = tasks.remove();
            nanos = task.nanos();
            task.work().run();
        }
        nanos = end;
    }
}

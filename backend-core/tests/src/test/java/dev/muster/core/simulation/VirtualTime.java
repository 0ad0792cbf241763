package dev.muster.core.simulation;

import dev.muster.core.loop.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * A clock that moves only when told to. Tasks run on the caller's thread, ordered by due time and then by when they
 * were scheduled.
 *
 * <p>Each task has its own random numbers, split from those of the task that scheduled it. So a call that is added to the
 * engine disturbs only what follows from it, and a seed tells much the same story after a fix as before.
 */
public final class VirtualTime implements Clock {
    private static final Instant START = Instant.parse("2030-01-01T12:00:00Z");

    private record Task(long nanos, long number, Runnable work, SplittableRandom random) implements Comparable<Task> {
        @Override
        public int compareTo(Task other) {
            return nanos == other.nanos ? Long.compare(number, other.number) : Long.compare(nanos, other.nanos);
        }
    }

    private final PriorityQueue<Task> tasks = new PriorityQueue<>();
    private long nanos;
    private long nextNumber;

    private SplittableRandom random;

    VirtualTime(long seed) {
        random = new SplittableRandom(seed);
    }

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

    /** Draws from the numbers of whichever task is running. */
    RandomGenerator random() {
        return () -> random.nextLong();
    }

    void after(Duration delay, Runnable work) {
        when(nanos + delay.toNanos(), work);
    }

    void when(long due, Runnable work) {
        tasks.add(new Task(Math.max(due, nanos), nextNumber++, work, random.split()));
    }

    void pass(Duration time) {
        long end = nanos + time.toNanos();
        SplittableRandom callers = random;
        while (!tasks.isEmpty() && tasks.peek().nanos() <= end) {
            Task task = tasks.remove();
            nanos = task.nanos();
            random = task.random();
            task.work().run();
        }
        nanos = end;
        random = callers;
    }
}

package dev.muster.core.sim.week;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/** A clock that jumps from one timer to the next. Its loops all run on the thread that calls {@link #passUntil}. */
final class SimulatedTime implements Clock {
    /** A node's periodic work, such as its beat, is done this seldom. Once a second would cost more than all the rest. */
    static final Duration SHORTEST_PERIOD = Duration.ofMinutes(15);

    private final Instant start;
    private final Queue<Task> timers = new PriorityQueue<>();

    /** The stores answer on their own threads. */
    private final Queue<Runnable> ready = new ConcurrentLinkedQueue<>();

    private volatile long nanos;
    private long scheduled;

    SimulatedTime(Instant start) {
        this.start = start;
    }

    @Override
    public Instant now() {
        return start.plusNanos(nanos);
    }

    @Override
    public long nanos() {
        return nanos;
    }

    void at(Instant time, Runnable work) {
        timers.add(new Task(Duration.between(start, time).toNanos(), scheduled++, work));
    }

    void passUntil(Instant time) {
        long end = Duration.between(start, time).toNanos();
        runReady();
        while (!timers.isEmpty() && timers.element().due <= end) {
            Task task = timers.remove();
            nanos = Math.max(nanos, task.due);
            task.work.run();
            runReady();
        }
        nanos = Math.max(nanos, end);
    }

    private void runReady() {
        for (Runnable work = ready.poll(); work != null; work = ready.poll()) {
            work.run();
        }
    }

    /** One node's loop. */
    final class NodeLoop implements Loop {
        private boolean killed;

        /** Nothing more runs on it. */
        void kill() {
            killed = true;
        }

        @Override
        public Clock clock() {
            return SimulatedTime.this;
        }

        @Override
        public void execute(Runnable task) {
            ready.add(unlessKilled(task));
        }

        @Override
        public Timer schedule(Duration delay, Runnable work) {
            Task task = new Task(nanos + delay.toNanos(), scheduled++, unlessKilled(work));
            timers.add(task);
            return task;
        }

        @Override
        public Timer every(Duration period, Runnable task) {
            return Loop.super.every(Collections.max(List.of(period, SHORTEST_PERIOD)), task);
        }

        @Override
        public Executor background() {
            return this;
        }

        private Runnable unlessKilled(Runnable task) {
            return () -> {
                if (!killed) {
                    task.run();
                }
            };
        }
    }

    private static final class Task implements Comparable<Task>, Loop.Timer {
        final long due;
        final long number;
        Runnable work;

        Task(long due, long number, Runnable work) {
            this.due = due;
            this.number = number;
            this.work = work;
        }

        @Override
        public void cancel() {
            work = () -> {};
        }

        @Override
        public int compareTo(Task other) {
            return due == other.due ? Long.compare(number, other.number) : Long.compare(due, other.due);
        }
    }
}

package dev.muster.core.telemetry;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A node's connections and their troubles, by the {@code client} that each gave in its hello. Thread-safe. */
public final class ClientCounts {
    /** Stands for the connections that gave none. */
    public static final String UNNAMED = "(not given)";

    /** Clients choose the names, so only this many are told apart. The rest count as {@link #OTHERS}. */
    public static final int MAX_NAMES = 32;

    public static final String OTHERS = "(others)";

    /** How many connections there are at the end of some time, and what happened during it. */
    public record Figures(long connections, long flaps, long lost) {
        public static final Figures NONE = new Figures(0, 0, 0);

        public Figures plus(Figures other) {
            return new Figures(connections + other.connections, flaps + other.flaps, lost + other.lost);
        }

        /** These two times as one. */
        public Figures then(Figures later) {
            return new Figures(later.connections, flaps + later.flaps, lost + later.lost);
        }
    }

    /** One client's running totals. */
    public static final class Counter {
        private long connections;
        private long flaps;
        private long lost;

        private synchronized void connected() {
            connections++;
        }

        public synchronized void disconnected() {
            connections--;
        }

        public synchronized void flapped() {
            flaps++;
        }

        public synchronized void lostConnection() {
            lost++;
        }

        private synchronized Figures totals() {
            return new Figures(connections, flaps, lost);
        }
    }

    /** One consumer's view, so that each gets every flap once, over intervals of its own. */
    public final class Reader {
        private Map<Counter, Figures> before = Map.of();

        /** What has happened since the last call. A client with nothing to show is left out. */
        public Map<String, Figures> take() {
            Map<String, Figures> since = new TreeMap<>();
            Map<Counter, Figures> now = new HashMap<>();
            byName.forEach((name, counter) -> {
                Figures was = before.getOrDefault(counter, Figures.NONE);
                Figures totals = counter.totals();
                now.put(counter, totals);
                since.put(name, new Figures(totals.connections, totals.flaps - was.flaps, totals.lost - was.lost));
            });
            before = now;
            since.values().removeIf(Figures.NONE::equals);
            return since;
        }
    }

    private final Map<String, Counter> byName = new ConcurrentHashMap<>();
    private final Reader idleCheck = new Reader();

    /** Counts a new connection, and returns the counter to tell of its end. */
    public synchronized Counter connected(@Nullable String client) {
        Counter counter = of(client);
        counter.connected();
        return counter;
    }

    public synchronized Counter of(@Nullable String client) {
        String name = requireNonNullElse(client, UNNAMED);
        return byName.computeIfAbsent(
                byName.size() < MAX_NAMES || byName.containsKey(name) ? name : OTHERS, first -> new Counter());
    }

    public Reader newReader() {
        return new Reader();
    }

    /** Frees the names that have no connection, and to which nothing has happened since the last call. */
    public synchronized void forgetIdle() {
        byName.keySet().retainAll(idleCheck.take().keySet());
    }
}

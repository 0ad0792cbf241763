package dev.muster.core.threads;

import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.ThreadId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** How many messages this node has lately published on each group's channel. */
@LoopConfined
public final class ChannelTraffic {
    public static final int LISTED = 10;

    private static final long WINDOW_NANOS = ofSeconds(30).toNanos();

    public record Load(int members, double messagesPerSecond) {
        public Load plus(Load other) {
            return new Load(Math.max(members, other.members), messagesPerSecond + other.messagesPerSecond);
        }
    }

    private record Sent(int members, long messages) {
        Sent plus(Sent later) {
            return new Sent(later.members, messages + later.messages);
        }
    }

    private final Clock clock;
    private Map<ThreadId, Sent> earlier = new HashMap<>();
    private Map<ThreadId, Sent> current = new HashMap<>();
    private long earlierNanos;
    private long currentNanos;

    ChannelTraffic(Clock clock) {
        this.clock = clock;
        earlierNanos = clock.nanos();
        currentNanos = earlierNanos;
    }

    void count(ThreadInfo info, int messages) {
        current.merge(info.thread(), new Sent(info.members().size(), messages), Sent::plus);
    }

    /**
     * The busiest channels over the last 30 to 60 seconds. Old counts are dropped only by this call, which every node
     * report makes.
     */
    public Map<ThreadId, Load> busiest() {
        if (clock.nanos() - currentNanos >= WINDOW_NANOS) {
            earlier = current;
            earlierNanos = currentNanos;
            current = new HashMap<>();
            currentNanos = clock.nanos();
        }
        Map<ThreadId, Sent> both = new HashMap<>(earlier);
        current.forEach((thread, sent) -> both.merge(thread, sent, Sent::plus));
        double seconds = Math.max(1, (clock.nanos() - earlierNanos) / 1e9);
        return both.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().messages()))
                .limit(LISTED)
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        entry -> new Load(
                                entry.getValue().members(), entry.getValue().messages() / seconds)));
    }
}

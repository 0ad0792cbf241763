package dev.muster.core.telemetry;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.UserId;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Which users are behind a node's figures: who does most, and the latest few who were hurt in each way. Thread-safe. */
public final class UserActivity {
    private static final int SAMPLE = 10;

    private final Map<Ranking, HeavyHitters> rankings = Map.of(
            Ranking.FLAPS,
            new HeavyHitters(),
            Ranking.TRAFFIC,
            new HeavyHitters(),
            Ranking.REFUSALS,
            new HeavyHitters());
    private Map<Harm, Set<UserId>> hurt = new EnumMap<>(Harm.class);

    public void count(Ranking ranking, UserId user) {
        requireNonNull(rankings.get(ranking)).count(user);
    }

    /** Counts a frame or a request that was refused for coming too fast. */
    public void rateLimited(UserId user) {
        count(Ranking.TRAFFIC, user);
        count(Ranking.REFUSALS, user);
        hurt(Harm.RATE_LIMITED, user);
    }

    public synchronized void hurt(Harm harm, UserId user) {
        Set<UserId> sample = hurt.computeIfAbsent(harm, first -> new LinkedHashSet<>());
        if (sample.size() < SAMPLE) {
            sample.add(user);
        }
    }

    /** A sample of those who were hurt since the last call. */
    public synchronized Map<Harm, Set<UserId>> takeHurt() {
        Map<Harm, Set<UserId>> taken = hurt;
        hurt = new EnumMap<>(Harm.class);
        return taken;
    }

    /** The rankings that are counted as things happen. */
    public Map<Ranking, HeavyHitters> rankings() {
        return rankings;
    }
}

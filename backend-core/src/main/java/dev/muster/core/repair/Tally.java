package dev.muster.core.repair;

import dev.muster.core.model.Finding;
import dev.muster.core.model.Futures;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a sweep has counted so far. The sweep's loop writes it, and any thread may read it. */
public final class Tally {
    private static final int MAX_SAMPLES = 20;

    /** One segment's share. */
    public record Part(
            String segment,
            long keys,
            long walked,
            long checked,
            boolean done,
            @Nullable String problem) {}

    /** The tally at one moment. All counts are of accounts. */
    public record Counts(
            List<Part> parts,
            Map<Finding, Long> findings,
            Map<Finding, List<UserId>> samples,
            long repaired,
            long online,
            long away,
            @Nullable String problem) {}

    private final Map<String, Part> parts = new LinkedHashMap<>();
    private final Map<Finding, Set<UserId>> found = new EnumMap<>(Finding.class);
    private final Set<UserId> repaired = new HashSet<>();
    private long online;
    private long away;
    private @Nullable String problem;

    public synchronized Counts counts() {
        Map<Finding, Long> findings = new EnumMap<>(Finding.class);
        Map<Finding, List<UserId>> samples = new EnumMap<>(Finding.class);
        for (Finding finding : Finding.values()) {
            Set<UserId> users = found.getOrDefault(finding, Set.of());
            findings.put(finding, (long) users.size());
            samples.put(finding, users.stream().limit(MAX_SAMPLES).toList());
        }
        return new Counts(List.copyOf(parts.values()), findings, samples, repaired.size(), online, away, problem);
    }

    synchronized void plan(Keyspace.Segment segment) {
        parts.put(segment.id(), new Part(segment.id(), segment.keys(), 0, 0, false, null));
    }

    synchronized void walked(String segment, long keys, long accounts, boolean done) {
        parts.computeIfPresent(
                segment,
                (id, part) -> new Part(
                        id, part.keys(), part.walked() + keys, part.checked() + accounts, done, part.problem()));
    }

    synchronized void checked(State state) {
        online += state == State.ONLINE ? 1 : 0;
        away += state == State.AWAY ? 1 : 0;
    }

    synchronized void found(UserId user, Set<Finding> findings) {
        findings.forEach(finding ->
                found.computeIfAbsent(finding, kind -> new LinkedHashSet<>()).add(user));
    }

    synchronized void repaired(UserId user) {
        repaired.add(user);
    }

    synchronized void failed(String segment, Throwable failure) {
        problem = Futures.message(failure);
        parts.computeIfPresent(
                segment, (id, part) -> new Part(id, part.keys(), part.walked(), part.checked(), part.done(), problem));
    }
}

package dev.muster.core.repair.sweep;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Page;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.Finding;
import dev.muster.core.repair.Keyspace;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep has counted, on top of what it had when it was resumed. The sweep's loop writes it, and any thread may
 * read it.
 */
final class SweepCounters {
    private static final int MAX_SAMPLES = 20;
    /** A segment's keys come and go while it is walked, so only its end proves that it is done. */
    private static final double NEARLY_DONE = 0.99;

    private static final class Part {
        long keys = 1;
        double progress;
        long checked;

        @Nullable
        String cursor = Page.START;

        @Nullable
        String problem;
    }

    private final SweepReport before;
    private final Map<String, Part> parts = new LinkedHashMap<>();
    private final Map<Finding, Set<UserId>> found = new EnumMap<>(Finding.class);
    private final Set<UserId> repaired = new HashSet<>();
    private long checked;
    private long passedOver;
    private long online;
    private long away;
    private @Nullable String problem;

    SweepCounters(SweepReport before) {
        this.before = before;
        for (SweepReport.Segment segment : before.segments()) {
            Part part = part(segment.id());
            part.progress = segment.progress();
            part.checked = segment.checked();
            part.cursor = segment.cursor();
        }
    }

    synchronized SweepReport report(
            SweepPlan plan, SweepReport.Phase phase, @Nullable String waiting, @Nullable Instant endedAt) {
        Map<Finding, Long> findings = new EnumMap<>(Finding.class);
        Map<Finding, List<UserId>> samples = new EnumMap<>(Finding.class);
        for (Finding finding : Finding.values()) {
            Set<UserId> users = found.getOrDefault(finding, Set.of());
            long count = before.findings().getOrDefault(finding, 0L) + users.size();
            if (count == 0 && !finding.isInFirstRelease()) {
                continue;
            }
            findings.put(finding, count);
            samples.put(
                    finding,
                    Stream.concat(before.samples().getOrDefault(finding, List.of()).stream(), users.stream())
                            .limit(MAX_SAMPLES)
                            .distinct()
                            .toList());
        }
        List<SweepReport.Segment> segments = new ArrayList<>();
        parts.forEach((id, part) -> segments.add(new SweepReport.Segment(
                id,
                part.cursor == null ? 1 : Math.min(NEARLY_DONE, part.progress),
                part.checked,
                part.cursor,
                part.problem)));
        return new SweepReport(
                before.id(),
                before.applied(),
                plan,
                before.by(),
                phase == SweepReport.Phase.DONE && problem != null ? SweepReport.Phase.INCOMPLETE : phase,
                waiting,
                before.startedAt(),
                endedAt,
                before.checked() + checked,
                before.repaired() + repaired.size(),
                before.passedOver() + passedOver,
                findings,
                samples,
                before.online() + online,
                before.away() + away,
                segments,
                problem);
    }

    /** A cursor means something only to the server that gave it, so a segment that has a new primary begins again. */
    synchronized void plan(List<Keyspace.Segment> segments) {
        parts.keySet().retainAll(segments.stream().map(Keyspace.Segment::id).toList());
        segments.forEach(segment -> part(segment.id()).keys = Math.max(1, segment.keys()));
    }

    synchronized @Nullable String cursor(String segment) {
        return part(segment).cursor;
    }

    synchronized void walked(String segment, long keys) {
        Part part = part(segment);
        part.progress += (double) keys / part.keys;
    }

    synchronized void reached(String segment, @Nullable String cursor) {
        part(segment).cursor = cursor;
    }

    synchronized void checked(String segment, State state) {
        part(segment).checked++;
        checked++;
        online += state == State.ONLINE ? 1 : 0;
        away += state == State.AWAY ? 1 : 0;
    }

    synchronized void passedOver(long keys) {
        passedOver += keys;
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
        Optional.ofNullable(parts.get(segment)).ifPresent(part -> part.problem = problem);
    }

    private Part part(String segment) {
        return parts.computeIfAbsent(segment, id -> new Part());
    }
}

package dev.muster.core.repair.sweep;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.Author;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import dev.muster.core.repair.Finding;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sweep's progress or result, from which it can also be resumed. All counts are of accounts; a sweep that was resumed
 * may miscount the last few seconds before that.
 *
 * @param applied false for a dry run
 * @param waiting why it is not moving, if it has not ended
 * @param passedOver keys, not accounts, that have Muster's names but not its shape, and were left alone
 * @param findings has 0 for those not found, except that one which the first release does not know is then left out
 * @param samples the first few users with each finding
 * @param online accounts that the leases show as online: the totals when no node is alive to give them
 * @param problem why the sweep is incomplete
 */
@SchemaName("SweepReport")
public record SweepReport(
        String id,
        boolean applied,
        SweepPlan plan,
        Author by,
        Phase phase,
        @Nullable String waiting,
        Instant startedAt,
        @Nullable Instant endedAt,
        long checked,
        long repaired,
        long passedOver,
        Map<Finding, Long> findings,
        Map<Finding, List<UserId>> samples,
        long online,
        long away,
        List<Segment> segments,
        @Nullable String problem) {
    public static final String ORPHANED =
            "Its owner has gone silent. A node takes it over by itself; with no node alive, resume it.";

    public enum Phase implements WireEnum {
        RUNNING,
        PAUSED,
        DONE,
        ABORTED,
        /** It ended, but a store failed for some of it. */
        INCOMPLETE
    }

    /**
     * One segment. Its progress goes from 0 to 1, which it reaches only when the segment is done.
     *
     * @param cursor up to where every account has been dealt with; null when all have
     */
    @SchemaName("SweepReportSegment")
    public record Segment(
            String id,
            double progress,
            long checked,
            @Nullable String cursor,
            @Nullable String problem) {}

    /** The report of a sweep that has not begun. */
    public static SweepReport planned(boolean apply, SweepPlan plan, Author by, Instant now) {
        return new SweepReport(
                Long.toString(Clock.micros(now), Character.MAX_RADIX),
                apply,
                plan,
                by,
                Phase.RUNNING,
                null,
                now,
                null,
                0,
                0,
                0,
                Map.of(),
                Map.of(),
                0,
                0,
                List.of(),
                null);
    }

    public boolean isOver() {
        return endedAt != null;
    }

    public long found() {
        return findings.values().stream().mapToLong(Long::longValue).sum();
    }

    /** A sentence that begins with a space, or nothing if no key was passed over. */
    public String passedOverInWords() {
        return passedOver == 0
                ? ""
                : String.format(
                        Locale.US,
                        " Passed over %,d %s with Muster's names but not its shape. If another program shares this Redis, set redis.prefix.",
                        passedOver,
                        passedOver == 1 ? "key" : "keys");
    }

    public Stream<UserId> sampled() {
        return samples.values().stream().flatMap(List::stream);
    }

    public SweepReport withoutSamplesOf(Predicate<UserId> unwanted) {
        Map<Finding, List<UserId>> kept = new EnumMap<>(Finding.class);
        samples.forEach((finding, users) ->
                kept.put(finding, users.stream().filter(unwanted.negate()).toList()));
        return withFindings(findings, kept);
    }

    SweepReport withFindings(Map<Finding, Long> counts, Map<Finding, List<UserId>> kept) {
        return new SweepReport(
                id,
                applied,
                plan,
                by,
                phase,
                waiting,
                startedAt,
                endedAt,
                checked,
                repaired,
                passedOver,
                counts,
                kept,
                online,
                away,
                segments,
                problem);
    }

    public SweepReport withAuthor(Author other) {
        return new SweepReport(
                id,
                applied,
                plan,
                other,
                phase,
                waiting,
                startedAt,
                endedAt,
                checked,
                repaired,
                passedOver,
                findings,
                samples,
                online,
                away,
                segments,
                problem);
    }

    public SweepReport withPhase(Phase now, @Nullable String why) {
        return new SweepReport(
                id,
                applied,
                plan,
                by,
                now,
                why,
                startedAt,
                endedAt,
                checked,
                repaired,
                passedOver,
                findings,
                samples,
                online,
                away,
                segments,
                problem);
    }
}

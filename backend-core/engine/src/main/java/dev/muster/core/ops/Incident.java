package dev.muster.core.ops;

import dev.muster.core.archive.Archive;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Harm;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Findings of health that lasted.
 *
 * @param level the worst that it reached, which it did at {@code peakAt}
 * @param end null while it lasts
 * @param lastSeen when a finding of it was last seen
 * @param text what users felt at worst, and the likeliest cause
 * @param findings each at its worst
 * @param hurt a sample of the users
 */
@SchemaName("Incident")
public record Incident(
        String id,
        Health.Severity level,
        Instant start,
        @Nullable Instant end,
        Instant peakAt,
        Instant lastSeen,
        String text,
        String nextStep,
        List<Health.Finding> findings,
        List<HurtUser> hurt) {
    public static final Duration KEPT = Archive.Series.INCIDENTS.kept();

    @SchemaName("IncidentUser")
    public record HurtUser(UserId user, Harm harm, String node) {}

    /** Newest first. */
    @SchemaName("Incidents")
    public record Listing(List<Incident> incidents) {}

    public boolean isOpen() {
        return end == null;
    }

    /** So far, if it is open. */
    public Duration length() {
        return Duration.between(start, lastSeen);
    }

    /** Whether it is a standing risk, such as a missing replica, which no user feels. */
    public boolean isRisk() {
        return findings.get(0).kind().group() == FindingKind.Group.RISK;
    }

    /** Every different place that its findings name, such as {@code Health.Finding::nodes}. */
    public List<String> places(Function<Health.Finding, List<String>> part) {
        return findings.stream()
                .map(part)
                .flatMap(List::stream)
                .distinct()
                .sorted()
                .toList();
    }

    public Incident ended() {
        return new Incident(id, level, start, lastSeen, peakAt, lastSeen, text, nextStep, findings, hurt);
    }

    public Incident withoutUsers(Predicate<UserId> dropped) {
        List<HurtUser> kept =
                hurt.stream().filter(each -> !dropped.test(each.user())).toList();
        return new Incident(id, level, start, end, peakAt, lastSeen, text, nextStep, findings, kept);
    }
}

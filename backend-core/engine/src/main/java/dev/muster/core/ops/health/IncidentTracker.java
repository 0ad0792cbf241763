package dev.muster.core.ops.health;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.ops.FindingKind;
import dev.muster.core.ops.Health;
import dev.muster.core.ops.Incident;
import dev.muster.core.telemetry.Harm;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns findings into incidents. One opens when its findings have lasted, and ends when they have stayed away. Symptoms and
 * causes share one incident, and each kind of risk has its own. It keeps no time and stores nothing itself.
 */
final class IncidentTracker {
    static final Duration OPENS_AFTER = ofSeconds(5);

    /** Longer, so that a rolling restart or a failover passes without one. */
    static final Duration RISK_OPENS_AFTER = ofMinutes(2);

    static final Duration ENDS_AFTER = ofSeconds(10);

    /** An incident that has not changed is still written this often, to show that it goes on. */
    private static final Duration WRITTEN_EVERY = ofSeconds(10);

    private static final Duration RISK_WRITTEN_EVERY = ofMinutes(5);
    /** An incident that no node has judged for this long is over, and what is found now is another. */
    private static final Duration ABANDONED_AFTER = RISK_WRITTEN_EVERY.multipliedBy(2);

    private static final int MAX_FINDINGS = 20;
    private static final int MAX_HURT_IN_ONE_WAY = 10;
    private static final String HARM = "harm";

    enum Change {
        OPENED,
        UPDATED,
        ENDED
    }

    record Update(Change change, Incident incident) {}

    /** {@code written} is null until it has lasted long enough to open. */
    private record Tracked(Incident incident, @Nullable Incident written, Instant clearSince) {}

    private final Map<String, Tracked> byKey = new TreeMap<>();

    private final List<Incident> abandoned = new ArrayList<>();

    /**
     * Goes on from what is stored, which another node may have opened or ended meanwhile.
     *
     * @return whether one that was open here has been ended
     */
    boolean adopt(List<Incident> stored, Instant now) {
        boolean overruled = false;
        abandoned.clear();
        for (Incident incident : stored) {
            String key = key(incident.findings().get(0));
            Tracked known = byKey.get(key);
            if (known != null && known.incident().id().equals(incident.id())) {
                if (!incident.isOpen()) {
                    byKey.remove(key);
                    overruled = true;
                } else if (incident.lastSeen().isAfter(known.incident().lastSeen())) {
                    byKey.put(key, new Tracked(incident, incident, now));
                }
            } else if (incident.isOpen() && hasPassed(ABANDONED_AFTER, incident.lastSeen(), now)) {
                abandoned.add(incident);
            } else if (incident.isOpen() && (known == null || known.written() == null)) {
                byKey.put(key, new Tracked(incident, incident, now));
            }
        }
        return overruled;
    }

    /** Forgets everything, since another node judges now. */
    void clear() {
        byKey.clear();
    }

    /** Returns what must be stored. While a check cannot be made, nothing ends, because it may not be over. */
    List<Update> observe(Health health, Evidence evidence, Instant now) {
        Map<String, List<Health.Finding>> found = health.findings().stream()
                .filter(finding -> finding.level().isTrouble())
                .collect(Collectors.groupingBy(IncidentTracker::key));
        List<Update> updates = new ArrayList<>();
        abandoned.forEach(incident -> updates.add(new Update(Change.ENDED, incident.ended())));
        abandoned.clear();
        found.forEach(
                (key, findings) -> seen(key, findings, evidence.fleet(), now).ifPresent(updates::add));
        List.copyOf(byKey.keySet()).stream()
                .filter(key -> !found.containsKey(key))
                .forEach(key -> notSeen(key, health, evidence, now).ifPresent(updates::add));
        return updates;
    }

    private Optional<Update> notSeen(String key, Health health, Evidence evidence, Instant now) {
        Tracked tracked = requireNonNull(byKey.get(key));
        if (tracked.written() == null) {
            byKey.remove(key);
        } else if (evidence.fleet() == null || evidence.shards() == null || isHidden(tracked.incident(), health)) {
            byKey.put(key, new Tracked(tracked.incident(), tracked.written(), now));
        } else if (hasPassed(ENDS_AFTER, tracked.clearSince(), now)) {
            byKey.remove(key);
            return Optional.of(new Update(Change.ENDED, tracked.incident().ended()));
        }
        return Optional.empty();
    }

    /** A shard that is down or full is not checked for lesser risks, which have not gone for that. */
    private static boolean isHidden(Incident incident, Health health) {
        List<String> shards = incident.places(Health.Finding::shards);
        return incident.isRisk()
                && health.findings().stream()
                        .filter(finding -> finding.kind() == FindingKind.SHARD_DOWN
                                || finding.kind() == FindingKind.SHARD_FULL
                                || finding.kind() == FindingKind.NOT_CHECKED)
                        .anyMatch(finding -> !Collections.disjoint(finding.shards(), shards));
    }

    private Optional<Update> seen(
            String key, List<Health.Finding> findings, @Nullable FleetEvidence fleet, Instant now) {
        Tracked before = byKey.get(key);
        Incident incident = merged(before == null ? null : before.incident(), key, findings, fleet, now);
        Incident written = before == null ? null : before.written();
        boolean due = written == null
                ? hasPassed(incident.isRisk() ? RISK_OPENS_AFTER : OPENS_AFTER, incident.start(), now)
                : incident.level() != written.level()
                        || incident.findings().size() != written.findings().size()
                        || hasPassed(incident.isRisk() ? RISK_WRITTEN_EVERY : WRITTEN_EVERY, written.lastSeen(), now);
        byKey.put(key, new Tracked(incident, due ? incident : written, now));
        return due
                ? Optional.of(new Update(written == null ? Change.OPENED : Change.UPDATED, incident))
                : Optional.empty();
    }

    private static Incident merged(
            @Nullable Incident before,
            String key,
            List<Health.Finding> latest,
            @Nullable FleetEvidence fleet,
            Instant now) {
        Map<List<Object>, Health.Finding> worst = new LinkedHashMap<>();
        Stream.concat(
                        before == null ? Stream.empty() : before.findings().stream(),
                        latest.stream().map(finding -> finding.byUser(null)))
                .forEach(finding -> worst.merge(identity(finding), finding, BinaryOperator.minBy(HealthCheck.ORDER)));
        List<Health.Finding> findings = worst.values().stream()
                .sorted(HealthCheck.ORDER)
                .limit(MAX_FINDINGS)
                .toList();
        Map<Harm, Long> taken = new EnumMap<>(Harm.class);
        List<Incident.HurtUser> hurt = Stream.concat(
                        before == null ? Stream.empty() : before.hurt().stream(),
                        fleet == null ? Stream.empty() : latest.stream().flatMap(fleet::hurtBy))
                .distinct()
                .filter(user -> taken.merge(user.harm(), 1L, Long::sum) <= MAX_HURT_IN_ONE_WAY)
                .toList();
        Instant start = before == null ? now.truncatedTo(ChronoUnit.SECONDS) : before.start();
        return new Incident(
                before == null ? start.getEpochSecond() + "-" + key : before.id(),
                findings.get(0).level(),
                start,
                null,
                before != null && before.findings().get(0).equals(findings.get(0)) ? before.peakAt() : now,
                now,
                HealthCheck.sentence(findings),
                HealthCheck.nextStep(findings),
                findings,
                hurt);
    }

    /** A symptom is the fleet's, wherever it moves. A cause on another node or shard is another finding. */
    private static List<Object> identity(Health.Finding finding) {
        return switch (finding.kind()) {
            case NODE_SILENT, LOOP_STALLED, DISK_FULL -> List.of(finding.kind(), finding.nodes());
            case SETTINGS_DIFFER, UNSAFE_TOKENS -> List.of(finding.kind(), finding.text());
            default -> List.of(finding.kind(), finding.shards());
        };
    }

    private static String key(Health.Finding finding) {
        return finding.kind().group() == FindingKind.Group.RISK ? finding.kind().word() : HARM;
    }

    private static boolean hasPassed(Duration time, Instant since, Instant now) {
        return !now.isBefore(since.plus(time));
    }
}

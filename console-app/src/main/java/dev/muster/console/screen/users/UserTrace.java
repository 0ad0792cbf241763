package dev.muster.console.screen.users;

import static java.time.Duration.ofMillis;
import static java.util.Comparator.comparing;

import dev.muster.console.text.Formats;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.State;
import dev.muster.core.ops.UserReport;
import dev.muster.core.ops.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One user's recent activity. It merges the events that the store keeps with the heartbeats and positions that it
 * detects by comparing successive reports.
 */
final class UserTrace {
    private static final int MAX_ROWS = 200;
    /**
     * A lease whose end moves later by more than this was renewed. The end is read to the millisecond, so smaller
     * differences are only noise.
     */
    private static final Duration RENEWAL_THRESHOLD = ofMillis(50);

    record TraceRow(
            Instant at,
            String device,
            String what,
            @Nullable State after) {}

    private final Set<TraceRow> rows = new LinkedHashSet<>();
    private @Nullable UserReport last;

    void clear() {
        rows.clear();
        last = null;
    }

    void add(UserReport report) {
        UserReport before = last;
        last = report;
        if (report.verdict().kind() == Verdict.Kind.NEVER_SEEN
                || report.verdict().kind() == Verdict.Kind.ERASED) {
            rows.clear();
        }
        report.events()
                .forEach(event -> rows.add(
                        new TraceRow(event.at(), event.device().value(), Formats.label(event.cause()), event.state())));
        if (before != null) {
            for (UserReport.Device device : report.devices()) {
                if (leaseEnd(before, device.device())
                        .flatMap(then ->
                                leaseEnd(report, device.device()).filter(then.plus(RENEWAL_THRESHOLD)::isBefore))
                        .isPresent()) {
                    rows.add(new TraceRow(report.at(), device.device().value(), "Heartbeat", device.state()));
                }
            }
        }
        Optional.ofNullable(report.sharing())
                .map(UserReport.SharingSummary::positionAt)
                .ifPresent(at -> rows.add(new TraceRow(at, Formats.UNKNOWN, "Position", null)));
        rows.retainAll(Set.copyOf(newestFirst()));
    }

    List<TraceRow> newestFirst() {
        return rows.stream()
                .sorted(comparing(TraceRow::at).reversed())
                .limit(MAX_ROWS)
                .toList();
    }

    private static Optional<Instant> leaseEnd(UserReport report, DeviceId id) {
        return report.devices().stream()
                .filter(device -> device.device().equals(id))
                .findFirst()
                .map(UserReport.Device::leaseMs)
                .map(report.at()::plusMillis);
    }
}

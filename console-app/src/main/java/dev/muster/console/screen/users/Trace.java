package dev.muster.console.screen.users;

import static java.time.Duration.ofMillis;
import static java.util.Comparator.comparing;

import dev.muster.console.live.Words;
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

/** What has happened to one user: the events that the store keeps, and the heartbeats and positions seen from one report to the next. */
final class Trace {
    private static final int KEPT = 200;
    /** A lease's end is read to the millisecond, so anything more is a renewal. */
    private static final Duration RENEWED_BY = ofMillis(50);

    record Line(
            Instant at,
            String device,
            String what,
            @Nullable State after) {}

    private final Set<Line> lines = new LinkedHashSet<>();
    private @Nullable UserReport last;

    void clear() {
        lines.clear();
        last = null;
    }

    void add(UserReport report) {
        UserReport before = last;
        last = report;
        if (report.verdict().kind() == Verdict.Kind.NEVER_SEEN) {
            lines.clear();
        }
        report.events()
                .forEach(event -> lines.add(
                        new Line(event.at(), event.device().value(), Words.of(event.cause()), event.state())));
        if (before != null) {
            for (UserReport.Device device : report.devices()) {
                if (end(before, device.device())
                        .flatMap(then -> end(report, device.device()).filter(then.plus(RENEWED_BY)::isBefore))
                        .isPresent()) {
                    lines.add(new Line(report.at(), device.device().value(), "Heartbeat", device.state()));
                }
            }
        }
        Optional.ofNullable(report.sharing())
                .map(UserReport.SharingSummary::positionAt)
                .ifPresent(at -> lines.add(new Line(at, Words.UNKNOWN, "Position", null)));
        lines.retainAll(Set.copyOf(newestFirst()));
    }

    List<Line> newestFirst() {
        return lines.stream().sorted(comparing(Line::at).reversed()).limit(KEPT).toList();
    }

    private static Optional<Instant> end(UserReport report, DeviceId id) {
        return report.devices().stream()
                .filter(device -> device.device().equals(id))
                .findFirst()
                .map(UserReport.Device::leaseMs)
                .map(report.at()::plusMillis);
    }
}

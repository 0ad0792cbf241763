package dev.muster.core.riders;

import static java.time.Duration.ofDays;

import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Timestamps;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * A sign of life from a rider, before it is compared with their latest ping.
 *
 * @param status null from a phone app, which cannot say
 * @param reportedAt its own time, which may be in the future; null if it is dated by its arrival
 * @param position null if it has none that can be used
 * @param fixAt when the position was taken; null if that is the ping's time
 */
record CheckedPing(
        UserId rider,
        @Nullable RiderStatus status,
        @Nullable Instant reportedAt,
        @Nullable Position position,
        @Nullable Instant fixAt,
        @Nullable Double accuracy) {

    /** The week counter of an old GPS receiver wraps after this long, and its dates then fall that far behind. */
    private static final Duration GPS_EPOCH = ofDays(7 * 1024);

    static CheckedPing of(UserId rider, PingRequest request) {
        Instant at = request.timestamp() == null ? null : Timestamps.parse(request.timestamp(), "timestamp");
        return new CheckedPing(
                rider,
                request.status(),
                at == null ? null : at.truncatedTo(ChronoUnit.MILLIS),
                request.position(),
                null,
                null);
    }

    /** A report is dated by its own time. Failing that, it is dated by its arrival if it is a heartbeat, and otherwise by its fix. */
    static CheckedPing of(UserId rider, PhoneReport report, Instant now) {
        Instant fixAt = corrected(report.fixAt(), now);
        Instant reportedAt =
                report.createdAt() != null ? corrected(report.createdAt(), now) : report.heartbeat() ? null : fixAt;
        return new CheckedPing(
                rider, null, reportedAt, report.locked() ? report.position() : null, fixAt, report.accuracy());
    }

    private static @Nullable Instant corrected(@Nullable Instant time, Instant now) {
        if (time == null) {
            return null;
        }
        boolean wrapped = Duration.between(time, now).minus(GPS_EPOCH).abs().compareTo(ofDays(1)) < 0;
        return (wrapped ? time.plus(GPS_EPOCH) : time).truncatedTo(ChronoUnit.MILLIS);
    }

    boolean isFromAPhoneApp() {
        return status == null;
    }

    CheckedPing withoutPosition() {
        return new CheckedPing(rider, status, reportedAt, null, null, null);
    }

    boolean isOlderThan(Instant time) {
        return reportedAt != null && reportedAt.isBefore(time);
    }

    /** For a ping at this time. No fix is later than its ping. */
    @Nullable
    RiderFix fix(Instant at) {
        return position == null
                ? null
                : new RiderFix(IndexedPosition.at(position), fixAt == null || fixAt.isAfter(at) ? at : fixAt, accuracy);
    }
}

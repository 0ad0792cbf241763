package dev.muster.core.riders;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.model.DropReason;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.RiderStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides what a ping does to its rider, from their latest one. It reads and writes nothing. */
record PingRules(RiderSettings settings) {
    sealed interface Decision {}

    /** It becomes the rider's latest. {@code keptPosition} is true if it brought a position that was not taken. */
    record Next(Ping ping, boolean keptPosition) implements Decision {}

    /** A phone's report from before the rider's latest ping. It may earn, and changes nothing else. */
    record Late(Ping ping) implements Decision {}

    record Drop(DropReason reason) implements Decision {}

    Decision decide(CheckedPing report, @Nullable Ping latest, Instant exactNow) {
        Instant now = exactNow.truncatedTo(ChronoUnit.MILLIS);
        Instant earliest = latest == null ? Instant.EPOCH : latest.at().plusMillis(1);
        Instant own = report.reportedAt();
        Instant at = own == null ? Collections.max(List.of(earliest, now)) : Collections.min(List.of(own, now));
        RiderStatus held = latest == null ? RiderStatus.ONLINE : latest.status();
        if (!report.isFromAPhoneApp()) {
            if (report.position() == null && report.status() == RiderStatus.ONLINE && held != RiderStatus.BUSY) {
                throw Refusal.badInput("latitude is missing.");
            }
            return at.isBefore(earliest)
                    ? new Drop(DropReason.DUPLICATE)
                    : next(report, at, requireNonNull(report.status()), null, latest);
        } else if (latest != null && own != null && isResent(own, latest, now)) {
            return new Drop(DropReason.DUPLICATE);
        } else if (own != null && own.isAfter(now)) {
            at = Collections.max(List.of(earliest, now));
        } else if (at.isBefore(earliest)) {
            return new Late(Ping.of(report.rider(), at, RiderStatus.ONLINE, report.fix(at), null, settings));
        }
        return held == RiderStatus.OFFLINE
                ? new Drop(DropReason.HELD_OFFLINE)
                : next(report, at, held, own != null && own.isAfter(now) ? own : null, latest);
    }

    /**
     * A phone whose clock is fast is dated by arrival, so its own times tell its resends. One that is over a window behind the
     * last shows that its clock has been set back.
     */
    private boolean isResent(Instant own, Ping latest, Instant now) {
        Instant last = requireNonNullElse(latest.reportedAt(), latest.at());
        return own.equals(last)
                || (own.isAfter(now) && own.isBefore(last) && own.isAfter(last.minus(settings.window())));
    }

    private Next next(
            CheckedPing report, Instant at, RiderStatus status, @Nullable Instant reportedAt, @Nullable Ping latest) {
        RiderFix known = latest == null ? null : latest.fix();
        RiderFix offered = report.fix(at);
        boolean moves = offered != null && (known == null || offered.replaces(known));
        return new Next(
                Ping.of(report.rider(), at, status, moves ? offered : known, reportedAt, settings),
                offered != null && !moves);
    }
}

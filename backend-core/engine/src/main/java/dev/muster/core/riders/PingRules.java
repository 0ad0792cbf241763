package dev.muster.core.riders;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.DropReason;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.RiderStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what a ping does to its rider, from their latest one. It reads and writes nothing. */
record PingRules(RiderSettings settings) {
    private static final int FUTURE_TIMES_KEPT = 8;

    sealed interface Decision {}

    /** It becomes the rider's latest. {@code keptPosition} is true if it brought a position that was not taken. */
    record Next(Ping ping, boolean keptPosition) implements Decision {}

    /**
     * A phone's report from before the rider's latest ping, which may earn.
     *
     * @param moved the latest ping with this one's position, if that is newer. It is when the latest brought none of its own
     */
    record Late(Ping ping, @Nullable Ping moved) implements Decision {}

    record Drop(DropReason reason) implements Decision {}

    Decision decide(CheckedPing report, @Nullable Ping latest, Instant exactNow) {
        Instant now = exactNow.truncatedTo(ChronoUnit.MILLIS);
        return report.status() == null
                ? ofAPhoneApp(report, latest, now)
                : explicit(report, report.status(), latest, now);
    }

    private Decision explicit(CheckedPing report, RiderStatus status, @Nullable Ping latest, Instant now) {
        boolean frees = report.position() == null && status == RiderStatus.ONLINE;
        if (frees && latest != null && latest.freed()) {
            return new Drop(DropReason.DUPLICATE);
        } else if (frees && (latest == null || !latest.busy())) {
            throw Refusal.badInput("latitude is missing.");
        } else if (frees && !requireNonNull(latest).isOnlineAt(now)) {
            return new Next(latest.amended(latest.fix(), false), false);
        }
        Instant at =
                report.reportedAt() == null ? arrival(latest, now) : Collections.min(List.of(report.reportedAt(), now));
        return latest != null && !at.isAfter(latest.at())
                ? new Drop(DropReason.DUPLICATE)
                : next(report, at, status, latest, futureTimes(latest, null, now), frees);
    }

    /** A report from the future is dated by its arrival. */
    private Decision ofAPhoneApp(CheckedPing report, @Nullable Ping latest, Instant now) {
        Instant own = report.reportedAt();
        Instant future = own != null && own.isAfter(now) ? own : null;
        Instant at = own == null || future != null ? arrival(latest, now) : own;
        if (latest == null) {
            return next(report, at, RiderStatus.ONLINE, null, futureTimes(null, future, now), false);
        } else if (own != null
                && (own.equals(latest.at()) || latest.futureTimes().contains(own))) {
            return new Drop(DropReason.DUPLICATE);
        } else if (at.isBefore(latest.at())) {
            RiderFix fix = report.fix(at);
            RiderFix known = latest.fix();
            boolean moves = fix != null
                    && latest.online()
                    && (known == null || (fix.at().isAfter(known.at()) && fix.replaces(known)));
            return new Late(
                    Ping.of(report.rider(), at, RiderStatus.ONLINE, fix, settings),
                    moves ? latest.amended(fix, latest.busy()) : null);
        } else if (!latest.online()) {
            return new Drop(DropReason.HELD_OFFLINE);
        }
        CheckedPing taken = future != null && isOvertaken(future, latest) ? report.withoutPosition() : report;
        return next(taken, at, latest.status(), latest, futureTimes(latest, future, now), latest.freed());
    }

    /** Whether a fast clock has already given a later time. If that is over a window later, the clock has been set back since. */
    private boolean isOvertaken(Instant future, Ping latest) {
        return latest.futureTimes().stream()
                .anyMatch(time -> time.isAfter(future) && time.isBefore(future.plus(settings.window())));
    }

    private List<Instant> futureTimes(@Nullable Ping latest, @Nullable Instant another, Instant now) {
        return Stream.concat(
                        Stream.ofNullable(another), latest == null ? Stream.empty() : latest.futureTimes().stream())
                .filter(now.minus(settings.fixAge())::isBefore)
                .limit(FUTURE_TIMES_KEPT)
                .toList();
    }

    private static Instant arrival(@Nullable Ping latest, Instant now) {
        return latest == null || now.isAfter(latest.at()) ? now : latest.at().plusMillis(1);
    }

    private Next next(
            CheckedPing report,
            Instant at,
            RiderStatus status,
            @Nullable Ping latest,
            List<Instant> futureTimes,
            boolean freed) {
        RiderFix known = latest == null ? null : latest.fix();
        RiderFix offered = report.fix(at);
        boolean moves = offered != null && (known == null || offered.replaces(known));
        return new Next(
                Ping.of(report.rider(), at, status, moves ? offered : known, settings)
                        .remembering(futureTimes, freed),
                offered != null && !moves);
    }
}

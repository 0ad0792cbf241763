package dev.muster.core.riders;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.events.AppEvent;
import dev.muster.core.events.EventType;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.BackgroundWork;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Tells a rider's followers of each ping, and the receivers of events of each change of status. */
@LoopConfined
record RiderAnnouncer(RiderContext context) {

    /**
     * The ping before may have lapsed with no event yet, so an event that repeats that one gets its time, and with it its id.
     * One that follows it is dated later, even for an old fix.
     */
    void announce(@Nullable Ping before, Ping next) {
        // A follower who misses this gets the next, or reads the rider when their last ping runs out.
        context.telemetry()
                .failures(BackgroundWork.RIDER_UPKEEP)
                .watch(context.ports().bus().publish(Ping.topicOf(next.rider()), next));
        Instant now = context.now();
        RiderStatus was = before == null ? RiderStatus.OFFLINE : before.statusAt(now);
        Instant lapsed = before != null && before.online() && was == RiderStatus.OFFLINE ? before.onlineUntil() : null;
        if (next.isOnlineAt(now) && next.status() != was) {
            send(
                    next.rider(),
                    next.status(),
                    lapsed == null || next.at().isAfter(lapsed) ? next.at() : lapsed.plusMillis(1));
        } else if (!next.online() && before != null && before.online()) {
            send(next.rider(), RiderStatus.OFFLINE, requireNonNullElse(lapsed, next.at()));
        }
    }

    void lapsed(Ping last) {
        send(last.rider(), RiderStatus.OFFLINE, last.onlineUntil());
    }

    private void send(UserId rider, RiderStatus status, Instant at) {
        context.ports().events().send(EventType.RIDER, () -> AppEvent.Rider.of(rider, status, at));
    }
}

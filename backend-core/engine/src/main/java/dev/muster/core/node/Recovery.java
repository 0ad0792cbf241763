package dev.muster.core.node;

import static java.time.Duration.ofMillis;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.nearby.ViewerIndex;
import dev.muster.core.people.People;
import dev.muster.core.presence.NodeLeases;
import dev.muster.core.presence.WatchIndex;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.threads.Mailboxes;
import java.time.Duration;
import java.util.List;

/** What a node does when the store or the bus may have lost something. Requests that pile up share one run. */
final class Recovery {
    private static final Duration A_REAPERS_STEP = ofMillis(250);

    private final Loop loop;
    private final Duration othersNeed;
    private final SingleFlight<Void> restore;
    private final SingleFlight<Void> reread;
    private Loop.Timer secondPass = Loop.Timer.NONE;

    Recovery(
            NodeLeases nodeLeases,
            WatchIndex watches,
            ViewerIndex viewers,
            Mailboxes mailboxes,
            People people,
            Loop loop,
            Telemetry telemetry,
            Duration othersNeed) {
        this.loop = loop;
        this.othersNeed = othersNeed;
        reread = new SingleFlight<>(loop, () -> {
            telemetry.count(Count.REREADS);
            return Futures.all(List.of(people.reread(), watches.reread(), viewers.reread(), mailboxes.reread()))
                    .thenRun(() -> {});
        });
        restore = new SingleFlight<>(loop, () -> {
            telemetry.count(Count.RESTORES);
            people.fences().restore();
            viewers.restore();
            return nodeLeases
                    .restore()
                    .thenCombine(watches.restore(), (leases, watched) -> true)
                    .thenRun(reread::request);
        });
    }

    /**
     * Puts back leases, roster and watches, and re-reads. It does so again once the other nodes have had their time, which
     * picks up what they restored, and undoes any last step of a reaper that had given this node up.
     */
    void restore() {
        restore.request();
        secondPass.cancel();
        secondPass = loop.schedule(othersNeed, restore::request);
    }

    /** A reaper that had given this node up may be in the middle of a step, which a first pass would only race. */
    void restoreAfterSuspicion() {
        restore();
        loop.schedule(A_REAPERS_STEP, restore::request);
    }

    void reread() {
        reread.request();
    }
}

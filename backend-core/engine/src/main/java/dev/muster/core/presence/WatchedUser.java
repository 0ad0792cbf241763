package dev.muster.core.presence;

import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Profile;
import dev.muster.core.people.WatchedCache;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Harm;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.telemetry.Timing;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A user whom some connection of this worker watches: their registration in the store, their latest status, and the
 * debounce window.
 */
@LoopConfined
final class WatchedUser {

    /** If this many reads in a row find that the leases disagree with the stored state, the leases are believed. */
    private static final int MAX_UNSETTLED_READS = 5;

    private final WatchRegistrations registrations;
    private final PresenceReader reader;
    private final WatchedCache<Profile> profiles;
    private final Duration debounce;
    private final Loop loop;
    private final Clock clock;
    private final Telemetry telemetry;
    private final Consumer<WatchedUser> onUnwatched;
    private final UserId user;
    private final Set<WatchList.Watch> watches = new ObjectLinkedOpenHashSet<>(1);
    private final SingleFlight<Void> sync;
    private WatchedCache<Profile>.@Nullable Handle profile;
    private @Nullable PresenceStatus status;
    private @Nullable VisiblePresence lastShown;

    /** From when a read begins until it has given a status that can be trusted. */
    private boolean unconfirmed;

    private boolean confirmationAwaited;
    private boolean registered;

    /** Whether the store may have lost the registration that the node has. */
    private boolean lost;

    private boolean forgotten;
    private long changesHeard;
    private int unsettledReadings;
    private Loop.@Nullable Timer window;
    private long windowEndedNanos;
    private Loop.Timer readAgain = Loop.Timer.NONE;

    WatchedUser(
            UserId user,
            WatchRegistrations registrations,
            PresenceReader reader,
            WatchedCache<Profile> profiles,
            Duration debounce,
            Loop loop,
            Clock clock,
            Telemetry telemetry,
            Consumer<WatchedUser> onUnwatched) {
        this.registrations = registrations;
        this.reader = reader;
        this.profiles = profiles;
        this.debounce = debounce;
        this.loop = loop;
        this.clock = clock;
        this.telemetry = telemetry;
        this.onUnwatched = onUnwatched;
        this.user = user;
        windowEndedNanos = clock.nanos() - debounce.toNanos();
        sync = new SingleFlight<>(loop, this::sync, telemetry.failures(BackgroundWork.PRESENCE_READ));
    }

    UserId user() {
        return user;
    }

    /** Null until it has been read. */
    @Nullable
    PresenceStatus status() {
        return status;
    }

    WatchedCache<Profile>.Handle profile() {
        return requireNonNull(profile);
    }

    /** The presence at this visibility. Watchers who are shown the same value share one object, to save memory. */
    VisiblePresence shownWith(Visibility visibility) {
        VisiblePresence seen = visibility.show(user, status, profile().value());
        VisiblePresence shared = lastShown != null && lastShown.equals(seen) ? lastShown : seen;
        lastShown = shared;
        return shared;
    }

    /**
     * Whether a watcher who knows nothing of the user may be given the status. One of offline may be old, so it waits for a read
     * that is under way or has failed. If this is false, every watch is asked to send again when it becomes true.
     */
    boolean mayIntroduce() {
        boolean waits = unconfirmed && status != null && status.state() == State.OFFLINE;
        confirmationAwaited |= waits;
        return !waits;
    }

    int watchers() {
        return watches.size();
    }

    boolean isRegistered() {
        return registered;
    }

    void add(WatchList.Watch watch) {
        if (profile == null) {
            profile = profiles.hold(user, this::privacyChanged);
        }
        watches.add(watch);
    }

    void remove(WatchList.Watch watch) {
        watches.remove(watch);
        if (watches.isEmpty()) {
            profile().release();
            profile = null;
            status = null;
            closeWindow();
            sync.request();
        }
    }

    /**
     * Registers the watch if it is not registered, and then reads the status. In that order, no change is missed
     * between the two. If no watcher is left, it unregisters instead. */
    CompletableFuture<Void> refresh() {
        return sync.run();
    }

    /** As {@link #refresh}, for a caller that does not wait. */
    void syncSoon() {
        sync.request();
    }

    CompletableFuture<Void> restore() {
        registered = false;
        lost = true;
        return refresh();
    }

    /** {@code waited} is how long its sender held it back. */
    void onChange(PresenceStatus latest, Duration waited) {
        if (watches.isEmpty()) {
            return;
        } else if (status == null || latest.revision() >= status.revision()) {
            changesHeard++;
            accept(latest, waited);
        } else if (reader.isUntrusted(user)) {
            // It is either a late message, or the news of an account that was rolled back.
            sync.request();
        }
    }

    private CompletableFuture<Void> sync() {
        readAgain.cancel();
        if (forgotten) { // A sync that was waiting its turn must not undo the registration of a new watch.
            return Futures.done();
        }
        unconfirmed = true;
        return (watches.isEmpty() ? unregister() : register().thenCompose(done -> read()))
                .whenComplete((done, failure) -> {
                    if (failure != null && RetryPolicy.mayPass(failure)) {
                        readAgainSoon();
                    }
                });
    }

    private CompletableFuture<Void> register() {
        if (!registrations.isAllowed(user)) {
            registered = false;
            return registrations.add(user, false);
        } else if (registered) {
            return Futures.done();
        }
        registered = true;
        boolean anew = lost;
        lost = false;
        return registrations.add(user, anew).whenComplete((done, failure) -> registered &= failure == null);
    }

    /**
     * This object stays in the index until the store has removed the registration, so that a new watch of the same user
     * waits for that removal.
     */
    private CompletableFuture<Void> unregister() {
        registered = false;
        return registrations.remove(user).thenRun(() -> {
            if (watches.isEmpty()) {
                forgotten = true;
                onUnwatched.accept(this);
            }
        });
    }

    private CompletableFuture<Void> read() {
        long heardBefore = changesHeard;
        return reader.read(user).thenAccept(reading -> {
            PresenceReader.Confidence trust = reading.confidence();
            unsettledReadings = trust == PresenceReader.Confidence.UNSETTLED ? unsettledReadings + 1 : 0;
            // Wait for the settle that is due. It brings the revision and last seen, so the watcher gets one push
            // instead of two.
            boolean settleIsDue = trust == PresenceReader.Confidence.UNSETTLED
                    && status != null
                    && unsettledReadings <= MAX_UNSETTLED_READS;
            if (watches.isEmpty()) {
                return;
            } else if (trust == PresenceReader.Confidence.IN_DOUBT) {
                readAgainOutOfDoubt();
            } else if (settleIsDue) {
                readAgainSoon();
            } else if (changesHeard == heardBefore
                    || status == null
                    || reading.status().revision() > status.revision()) {
                accept(reading.status(), Duration.ZERO);
            } else {
                confirm();
            }
        });
    }

    private void readAgainSoon() {
        readAgain = loop.schedule(RetryPolicy.READS.jittered(1, loop.random()), sync::request);
    }

    /** Should the user's lease be restored before then, that is published. */
    private void readAgainOutOfDoubt() {
        readAgain = loop.schedule(RetryPolicy.READS.jittered(1, loop.random()), () -> {
            if (reader.isUntrusted(user)) {
                readAgainOutOfDoubt();
            } else {
                sync.request();
            }
        });
    }

    private void accept(PresenceStatus latest, Duration waited) {
        PresenceStatus before = status;
        status = latest;
        confirm();
        if (before == null) {
            watches.forEach(WatchList.Watch::sendSoon);
        } else if (!latest.equals(before)) {
            telemetry.count(Count.WATCHERS_CONCERNED, watches.size());
            if (window == null) {
                // A status from the leases alone, or from a saved last seen, has the revision of some earlier change.
                boolean isDated = latest.revision() > before.revision() && latest.state() != before.state();
                // The wait comes off the debounce, but two pushes are still a whole debounce apart.
                long shortenBy = Math.min(waited.toNanos(), clock.nanos() - windowEndedNanos);
                window =
                        loop.schedule(debounce.minusNanos(shortenBy), () -> endWindow(isDated ? latest.revision() : 0));
            }
        }
    }

    private void confirm() {
        unconfirmed = false;
        if (confirmationAwaited) {
            confirmationAwaited = false;
            watches.forEach(WatchList.Watch::sendSoon);
        }
    }

    /** {@code changedMicros} is when the window's first change happened, or 0 if that is not known. */
    private void endWindow(long changedMicros) {
        window = null;
        windowEndedNanos = clock.nanos();
        Duration delay = Duration.of(Clock.micros(clock.now()) - changedMicros, ChronoUnit.MICROS);
        Duration late = delay.minus(debounce);
        boolean hurts = changedMicros > 0 && late.compareTo(Timing.PRESENCE_DELAY.slowFrom()) >= 0;
        int pushed = 0;
        for (WatchList.Watch watch : List.copyOf(watches)) {
            if (watch.update()) {
                pushed++;
                if (hurts) {
                    telemetry.users().hurt(Harm.PUSH_LATE, watch.viewer());
                }
            }
        }
        telemetry.count(Count.CHANGES_PUSHED, pushed);
        if (changedMicros > 0 && pushed > 0) {
            telemetry.delay(delay, pushed);
            telemetry.timings().record(Timing.PRESENCE_DELAY, "", late, pushed);
        }
    }

    private void closeWindow() {
        if (window != null) {
            window.cancel();
            window = null;
        }
    }

    private void privacyChanged() {
        watches.forEach(WatchList.Watch::sendSoon);
    }
}

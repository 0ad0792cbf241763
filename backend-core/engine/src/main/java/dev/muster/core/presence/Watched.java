package dev.muster.core.presence;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.Rerun;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Mirror;
import dev.muster.core.people.Profile;
import dev.muster.core.telemetry.Count;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A user whom some connection of this node watches: their registration in the store, their latest status, and the
 * debounce window. It belongs to the node's loop.
 */
final class Watched {
    private static final Duration READ_AGAIN_AFTER = ofSeconds(1);
    /** How many readings may find a settle still due before they are believed over the record. */
    private static final int PATIENT_READINGS = 5;

    private final Watches node;
    private final UserId user;
    private final Set<Watcher.Entry> watchers = new ObjectLinkedOpenHashSet<>(1);
    private final Rerun<Void> pull;
    private Mirror<Profile>.@Nullable Hold profile;
    private @Nullable Status status;
    private @Nullable Seen lastShown;
    private boolean registered;
    private boolean forgotten;
    private long changesHeard;
    private int unsettledReadings;
    private Loop.@Nullable Timer window;
    private Loop.Timer readAgain = Loop.Timer.NONE;

    Watched(Watches node, UserId user) {
        this.node = node;
        this.user = user;
        pull = new Rerun<>(node.loop(), this::pull);
    }

    UserId user() {
        return user;
    }

    /** Null until it has been read. */
    @Nullable
    Status status() {
        return status;
    }

    Mirror<Profile>.Hold profile() {
        return requireNonNull(profile);
    }

    /** Watchers who are shown the same share one copy. */
    Seen shownWith(Access access) {
        Seen seen = access.show(user, status);
        Seen shared = lastShown != null && lastShown.equals(seen) ? lastShown : seen;
        lastShown = shared;
        return shared;
    }

    boolean isRegistered() {
        return registered;
    }

    void add(Watcher.Entry watcher) {
        if (profile == null) {
            profile = node.people().profiles().hold(user, this::privacyChanged);
        }
        watchers.add(watcher);
    }

    void remove(Watcher.Entry watcher) {
        watchers.remove(watcher);
        if (watchers.isEmpty()) {
            profile().release();
            profile = null;
            status = null;
            closeWindow();
            pull.request();
        }
    }

    /** Registers if need be, and reads the status. The read follows the registration, so no change falls between. */
    CompletableFuture<Void> refresh() {
        return pull.run();
    }

    /** As {@link #refresh}; with no watcher, it unregisters. */
    void pullSoon() {
        pull.request();
    }

    CompletableFuture<Void> restore() {
        registered = false;
        return refresh();
    }

    void heard(Status latest) {
        if (!watchers.isEmpty() && (status == null || latest.revision() >= status.revision())) {
            changesHeard++;
            accept(latest);
        }
    }

    private CompletableFuture<Void> pull() {
        readAgain.cancel();
        if (forgotten) { // A pull that was waiting its turn must not undo the registration of a new watch.
            return Futures.done();
        }
        return (watchers.isEmpty() ? unregister() : register().thenCompose(done -> read()))
                .whenComplete((done, failure) -> {
                    if (failure != null) {
                        readAgainSoon();
                    }
                });
    }

    private CompletableFuture<Void> register() {
        if (node.isErased(user)) {
            registered = false;
            return node.unregister(user);
        } else if (registered) {
            return Futures.done();
        }
        registered = true;
        return node.register(user).whenComplete((done, failure) -> registered &= failure == null);
    }

    /** This object stays in the node's map until the store has let go, so that a new watch cannot overtake the removal. */
    private CompletableFuture<Void> unregister() {
        registered = false;
        return node.unregister(user).thenRun(() -> {
            if (watchers.isEmpty()) {
                forgotten = true;
                node.forget(this);
            }
        });
    }

    private CompletableFuture<Void> read() {
        long heardBefore = changesHeard;
        return node.statuses().read(user).thenAccept(reading -> {
            Statuses.Trust trust = reading.trust();
            unsettledReadings = trust == Statuses.Trust.UNSETTLED ? unsettledReadings + 1 : 0;
            // The settle that is due will bring the revision and last seen with it, and the watcher hears only once.
            boolean settleIsDue =
                    trust == Statuses.Trust.UNSETTLED && status != null && unsettledReadings <= PATIENT_READINGS;
            if (watchers.isEmpty()) {
                return;
            } else if (trust == Statuses.Trust.IN_DOUBT || settleIsDue) {
                readAgainSoon();
            } else if (changesHeard == heardBefore
                    || status == null
                    || reading.status().revision() > status.revision()) {
                accept(reading.status());
            }
        });
    }

    private void readAgainSoon() {
        readAgain = node.loop().schedule(READ_AGAIN_AFTER, pull::request);
    }

    private void accept(Status latest) {
        Status before = status;
        status = latest;
        if (before == null) {
            watchers.forEach(Watcher.Entry::introduce);
        } else if (!latest.equals(before)) {
            node.telemetry().count(Count.WATCHERS_CONCERNED, watchers.size());
            if (window == null) {
                window = node.loop().schedule(node.settings().debounce(), () -> endWindow(latest));
            }
        }
    }

    private void endWindow(Status first) {
        window = null;
        Duration delay = Duration.of(Clock.micros(node.clock().now()) - first.revision(), ChronoUnit.MICROS);
        for (Watcher.Entry watcher : List.copyOf(watchers)) {
            if (watcher.update()) {
                node.telemetry().count(Count.CHANGES_PUSHED);
                if (first.revision() > 0) {
                    node.telemetry().delay(delay);
                }
            }
        }
    }

    private void closeWindow() {
        if (window != null) {
            window.cancel();
            window = null;
        }
    }

    private void privacyChanged() {
        watchers.forEach(Watcher.Entry::introduce);
    }
}

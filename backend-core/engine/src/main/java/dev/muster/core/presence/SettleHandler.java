package dev.muster.core.presence;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Does what must follow every settle, whether a node, a reaper or a sweep made it: publishes the change and saves last
 * seen. Each step is safe to repeat.
 */
public final class SettleHandler {
    private final LeaseStore leases;
    private final @Nullable LastSeenStore lastSeen;
    private final ChangePublisher publisher;
    private final Telemetry telemetry;
    private final Function<UserId, CompletableFuture<Void>> whenOffline;
    private final Consumer<UserId> whenChanged;
    private final Function<UserId, CompletableFuture<Void>> eraseAgain;

    /**
     * Without a durable store, last seen stays unsaved.
     *
     * @param whenOffline called after each settle that leaves an account offline, so that nearby can remove the
     *     position. It must be safe to repeat
     * @param eraseAgain undoes a save that landed after the user was erased
     */
    public SettleHandler(
            LeaseStore leases,
            @Nullable LastSeenStore lastSeen,
            ChangePublisher publisher,
            Telemetry telemetry,
            Function<UserId, CompletableFuture<Void>> whenOffline,
            Consumer<UserId> whenChanged,
            Function<UserId, CompletableFuture<Void>> eraseAgain) {
        this.eraseAgain = eraseAgain;
        this.leases = leases;
        this.lastSeen = lastSeen;
        this.publisher = publisher;
        this.telemetry = telemetry;
        this.whenOffline = whenOffline;
        this.whenChanged = whenChanged;
    }

    public boolean canSave() {
        return lastSeen != null;
    }

    /**
     * Tells each watching node. It does so even if the settle reports no change, because an earlier try that seemed to
     * fail may have made one. A node that already has the revision ignores the message.
     */
    public CompletableFuture<Void> publish(SettleResult settled) {
        Account account = settled.account();
        if (account == null) {
            return Futures.done();
        }
        PresenceChange change = new PresenceChange(settled.user(), PresenceStatus.of(account));
        List<CompletableFuture<Void>> steps = new ArrayList<>(settled.watchers().size() + 1);
        settled.watchers().forEach(node -> steps.add(publisher.publish(node, change)));
        if (account.state() == State.OFFLINE) {
            steps.add(whenOffline.apply(settled.user()));
        }
        return Futures.every(steps).thenRun(() -> {
            if (settled.changed()) {
                telemetry.count(Count.CHANGES);
                whenChanged.accept(settled.user());
            }
        });
    }

    /**
     * If the live store has lost the account, this puts the saved last seen back. Otherwise a release that is about to
     * be made could replace it with an older time.
     */
    CompletableFuture<Void> restoreLastSeen(UserId user) {
        return leases.read(user)
                .thenCompose(found -> found.account() != null || lastSeen == null
                        ? Futures.done()
                        : lastSeen.load(user)
                                .thenCompose(saved -> saved.map(LastSeenStore.LastSeen::activity)
                                        .map(last -> leases.noteActivity(
                                                new LeaseStore.Claim(user, last.device(), Route.UNREADABLE), last.at()))
                                        .orElseGet(Futures::done)));
    }

    /** Writes last seen to the durable store, if the account has one that is unsaved. */
    public CompletableFuture<Void> save(SettleResult settled) {
        Account account = settled.account();
        if (lastSeen == null || account == null || !account.unsaved() || account.lastSeen() == null) {
            return Futures.done();
        }
        return lastSeen.save(settled.user(), new LastSeenStore.LastSeen(account.lastSeen(), account.revision()))
                .thenCompose(saved -> leases.markSaved(settled.user(), account.revision()))
                .thenCompose(mayStay -> mayStay ? Futures.done() : eraseAgain.apply(settled.user()))
                .thenRun(() -> telemetry.count(Count.LAST_SEEN_SAVED));
    }
}

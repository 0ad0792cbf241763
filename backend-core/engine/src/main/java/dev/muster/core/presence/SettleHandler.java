package dev.muster.core.presence;

import dev.muster.core.events.AppEvent;
import dev.muster.core.events.Transitions;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Does what must follow every settle, whether a node, a reaper or a sweep made it: publishes the change, hands
 * over its event and saves last seen. Each step is safe to repeat.
 */
public final class SettleHandler {
    /**
     * What the other features do after a settle. Each must be safe to repeat, and may be called on any thread.
     *
     * @param whenOffline called after each settle that leaves an account offline, so that nearby can remove the position
     * @param whenSaved called with an offline account once its last seen is in the durable store, and after a fault perhaps again
     * @param eraseAgain undoes a save that landed after the user was erased
     */
    public record Listeners(
            Function<UserId, CompletableFuture<Void>> whenOffline,
            Consumer<UserId> whenChanged,
            BiConsumer<UserId, Account> whenSaved,
            Function<UserId, CompletableFuture<Void>> eraseAgain) {
        public static final Listeners NONE =
                new Listeners(user -> Futures.done(), user -> {}, (user, account) -> {}, user -> Futures.done());
    }

    private final LeaseStore leases;
    private final @Nullable LastSeenStore lastSeen;
    private final ChangePublisher publisher;
    private final Telemetry telemetry;
    private final Transitions transitions;
    private final Listeners listeners;

    /** Without a durable store, last seen stays unsaved. */
    public SettleHandler(
            LeaseStore leases,
            @Nullable LastSeenStore lastSeen,
            ChangePublisher publisher,
            Telemetry telemetry,
            Transitions transitions,
            Listeners listeners) {
        this.leases = leases;
        this.lastSeen = lastSeen;
        this.publisher = publisher;
        this.telemetry = telemetry;
        this.transitions = transitions;
        this.listeners = listeners;
    }

    public boolean canSave() {
        return lastSeen != null;
    }

    /**
     * Tells each watching node, and the receivers of events. It does so even if the settle reports no change, because an earlier try that seemed to
     * fail may have made one. A node that already has the revision ignores the message.
     */
    public CompletableFuture<Void> publish(SettleResult settled) {
        unsentEvent(settled).ifPresent(transitions::offer);
        return tellWatchers(settled);
    }

    private CompletableFuture<Void> tellWatchers(SettleResult settled) {
        Account account = settled.account();
        if (account == null) {
            return Futures.done();
        }
        PresenceChange change = new PresenceChange(settled.user(), PresenceStatus.of(account));
        List<CompletableFuture<Void>> steps = new ArrayList<>(settled.watchers().size() + 1);
        settled.watchers().forEach(node -> steps.add(publisher.publish(node, change)));
        if (account.state() == State.OFFLINE) {
            steps.add(listeners.whenOffline().apply(settled.user()));
        }
        return Futures.every(steps).thenRun(() -> {
            if (settled.changed()) {
                telemetry.count(Count.CHANGES);
                listeners.whenChanged().accept(settled.user());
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
                .thenCompose(saved -> leases.markSaved(settled.user(), account.revision())
                        .whenComplete((result, failure) -> {
                            // Of all who settle one transition, only the first marks it. A call that failed may have
                            // been that one.
                            if (failure != null || result == LeaseStore.SaveResult.MARKED) {
                                listeners.whenSaved().accept(settled.user(), account);
                            }
                        }))
                .thenCompose(result -> result == LeaseStore.SaveResult.FENCED
                        ? listeners.eraseAgain().apply(settled.user())
                        : Futures.done())
                .thenRun(() -> telemetry.count(Count.LAST_SEEN_SAVED));
    }

    /** As {@link Transitions#secure}. Call it after {@link #publish}, and before the user leaves a roster. */
    public CompletableFuture<Void> secureEvent(SettleResult settled) {
        return unsentEvent(settled).map(transitions::secure).orElseGet(Futures::done);
    }

    /** Every step, each tried once, for a repair. Neither the durable store nor the receivers hold up the other, or the watchers. */
    public CompletableFuture<Void> follow(SettleResult settled) {
        CompletableFuture<Void> sent = unsentEvent(settled)
                .map(event -> transitions.offerInTurn(event).thenCompose(offered -> transitions.secure(event)))
                .orElseGet(Futures::done);
        return CompletableFuture.allOf(sent, tellWatchers(settled).thenCompose(told -> save(settled)));
    }

    private static Optional<AppEvent.Presence> unsentEvent(SettleResult settled) {
        return Optional.ofNullable(settled.account())
                .filter(Account::unsent)
                .map(account -> AppEvent.Presence.of(
                        settled.user(),
                        account.state(),
                        account.revision(),
                        PresenceStatus.of(account).lastSeen()));
    }
}

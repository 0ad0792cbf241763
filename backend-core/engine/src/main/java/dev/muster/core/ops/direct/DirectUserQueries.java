package dev.muster.core.ops.direct;

import static java.time.Duration.ofDays;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.model.UserMatches;
import dev.muster.core.ops.DeliveryReport;
import dev.muster.core.ops.UserMoment;
import dev.muster.core.ops.UserQueries;
import dev.muster.core.ops.UserSessions;
import dev.muster.core.people.UserSearch;
import dev.muster.core.presence.LeaseStore;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Looks people up straight in the stores. A search needs only the durable one, so it works while Redis is down. */
record DirectUserQueries(OpsStores opsStores, Clock clock) implements UserQueries {
    @Override
    public CompletableFuture<UserMatches> search(String text, int limit) {
        return withDurable(durable -> new UserSearch(durable.searchIndex(), durable.directory()).find(text, limit));
    }

    @Override
    public CompletableFuture<Friends> friends(UserId user, @Nullable String text, @Nullable UserId after, int limit) {
        String wanted = requireNonNullElse(text, "").toLowerCase(Locale.ROOT);
        return withDurable(durable -> durable.directory().friends(user).thenCompose(friends -> {
            List<UserId> all = friends.stream()
                    .filter(friend -> friend.value().toLowerCase(Locale.ROOT).contains(wanted))
                    .toList();
            List<UserId> rest = all.stream()
                    .filter(friend -> after == null || friend.compareTo(after) > 0)
                    .sorted()
                    .limit(limit + 1L)
                    .toList();
            return Futures.each(rest.stream().limit(limit).toList(), friend -> friend(durable, friend))
                    .thenApply(page -> new Friends(page, all.size(), rest.size() > limit ? rest.get(limit - 1) : null));
        }));
    }

    @Override
    public CompletableFuture<UserSessions> sessions(UserId user, @Nullable Instant from, @Nullable Instant to) {
        return withFleet(fleet -> {
            Instant last = requireNonNullElse(to, fleet.now());
            Instant first = requireNonNullElse(from, last.minus(ofDays(1)));
            if (last.isBefore(first)) {
                throw Refusal.badInput("from must not be after to.");
            }
            return new SessionReader(opsStores, fleet).read(user, first, last);
        });
    }

    @Override
    public CompletableFuture<UserMoment> connectedAt(UserId user, Instant time) {
        return withFleet(fleet -> new SessionReader(opsStores, fleet).moment(user, time));
    }

    @Override
    public CompletableFuture<DeliveryReport> delivery(UserId user, ThreadId thread, @Nullable Long seq) {
        return withFleet(fleet -> new DeliveryReader(opsStores, fleet).read(user, thread, seq));
    }

    private CompletableFuture<Friend> friend(OpsStores.Durable durable, UserId friend) {
        return durable.directory()
                .profile(friend)
                .thenCombine(
                        OpsStores.unlessUnavailable(opsStores.leases().read(friend)),
                        (profile, account) -> new Friend(
                                friend,
                                profile.name(),
                                account.map(LeaseStore.AccountRead::leased).orElse(null)));
    }

    private <T> CompletableFuture<T> withFleet(Function<FleetSettings, CompletableFuture<T>> work) {
        return withDurable(durable -> OpsStores.unlessUnavailable(
                        opsStores.ifSameDeployment(() -> FleetReports.readSettings(opsStores.reports())))
                .thenCompose(reports -> work.apply(FleetSettings.of(reports, opsStores.settings(), clock))));
    }

    /** With no durable store, the deployment is checked first, so that the error names the real cause. */
    private <T> CompletableFuture<T> withDurable(Function<OpsStores.Durable, CompletableFuture<T>> work) {
        Supplier<CompletableFuture<T>> ask = () -> work.apply(opsStores.requireDurable());
        return opsStores.durable() == null ? opsStores.ifSameDeployment(ask) : Futures.attempt(ask);
    }
}

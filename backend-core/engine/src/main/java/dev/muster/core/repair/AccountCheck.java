package dev.muster.core.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.fleet.MemberList;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.AccountSnapshot;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An account as a repair may see it. Another program that shares the Redis may have keys with Muster's names, and those
 * must never be touched, so they are told apart here.
 *
 * @param account without the devices that only such keys name; null if nothing of Muster's can be read
 */
public record AccountCheck(@Nullable AccountSnapshot account, List<Keyspace.ForeignKey> foreign) {
    /** Checks the keys' types only if something looks wrong, so that a healthy account costs one call. */
    static CompletableFuture<AccountCheck> of(
            AccountRepairer store, UserId user, Set<DeviceId> strays, MemberList memberList) {
        CompletableFuture<AccountSnapshot> first = store.leases().inspect(user, strays);
        return first.handle((account, failure) -> failure == null && isSound(account, memberList))
                .thenCompose(sound -> sound
                        ? completedFuture(List.<Keyspace.ForeignKey>of())
                        : store.keyspace().foreignKeys(user, strays))
                .thenCompose(foreign -> {
                    if (foreign.stream().anyMatch(key -> key.stray() == null)) {
                        return completedFuture(new AccountCheck(null, foreign));
                    }
                    Set<DeviceId> own = new TreeSet<>(strays);
                    foreign.forEach(key -> own.remove(key.stray()));
                    return (foreign.isEmpty() ? first : store.leases().inspect(user, own))
                            .thenApply(account ->
                                    new AccountCheck(!foreign.isEmpty() && isBlank(account) ? null : account, foreign));
                });
    }

    /** For a sweep, most of whose accounts are sound. What it gives of those is only enough to count them. */
    static CompletableFuture<AccountCheck> ofMany(
            AccountRepairer store, UserId user, Set<DeviceId> strays, MemberList memberList) {
        return store.leases()
                .glance(user, strays)
                .thenApply(account -> Optional.of(account).filter(seen -> isSound(seen, memberList)))
                .exceptionallyCompose(failure -> Futures.cause(failure) instanceof Unavailable
                        ? failedFuture(failure)
                        : completedFuture(Optional.empty()))
                .thenCompose(sound -> sound.map(account -> completedFuture(new AccountCheck(account, List.of())))
                        .orElseGet(() -> of(store, user, strays, memberList)));
    }

    /** For an operator who asked about this one user. */
    public AccountSnapshot accountOrRefusal() {
        if (account == null) {
            throw new Refusal(
                    Refusal.Code.CONFLICT,
                    "A key under this user's name is not in Muster's shape, so nothing was changed."
                            + " If another program shares this Redis, set redis.prefix.");
        }
        return account;
    }

    private static boolean isBlank(AccountSnapshot account) {
        return account.account() == null
                && account.devices().isEmpty()
                && account.watchers().isEmpty();
    }

    private static boolean isSound(AccountSnapshot account, MemberList memberList) {
        return account.account() != null
                && account.account().revision() > 0
                && FindingRules.in(account, memberList).isEmpty();
    }
}

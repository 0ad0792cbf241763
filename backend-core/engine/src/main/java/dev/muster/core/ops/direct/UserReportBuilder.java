package dev.muster.core.ops.direct;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.fleet.MemberList;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.State;
import dev.muster.core.model.StoreError;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.PositionStore;
import dev.muster.core.nearby.Sharing;
import dev.muster.core.ops.UserReport;
import dev.muster.core.ops.Verdict;
import dev.muster.core.presence.Account;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.Activity;
import dev.muster.core.presence.LastSeenStore;
import dev.muster.core.repair.Finding;
import dev.muster.core.repair.FindingRules;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what both stores hold about one user. If one store cannot be read, only its part of the report is missing.
 */
record UserReportBuilder(OpsStores opsStores, Clock clock) {
    /** What the durable store says; {@code problem} is why it could not. */
    private record DurablePart(
            Optional<LastSeenStore.LastSeen> lastSeen,
            UserReport.@Nullable Privacy privacy,
            @Nullable String problem) {}

    CompletableFuture<UserReport> of(UserId user) {
        CompletableFuture<DurablePart> kept = kept(user);
        return opsStores
                .leases()
                .inspect(user, Set.of())
                .thenCombine(members(), (account, members) -> new VerdictWriter(account, members.orElse(null)))
                .thenCompose(live -> opsStores
                        .positions()
                        .read(user)
                        .thenCombine(kept, (position, durable) -> report(live, position, durable)))
                .exceptionallyCompose(failure -> Futures.cause(failure) instanceof Unavailable
                        ? kept.thenApply(durable -> unreachable(user, failure, durable))
                        : failedFuture(failure));
    }

    /** Empty if the registry's shard is away, which the user's need not be. */
    private CompletableFuture<Optional<MemberList>> members() {
        return opsStores
                .registry()
                .memberList()
                .thenApply(Optional::of)
                .exceptionallyCompose(failure -> Futures.cause(failure) instanceof Unavailable
                        ? completedFuture(Optional.empty())
                        : failedFuture(failure));
    }

    private CompletableFuture<DurablePart> kept(UserId user) {
        OpsStores.Durable durable = opsStores.durable();
        if (durable == null) {
            return completedFuture(
                    new DurablePart(Optional.empty(), null, "this attachment has no durable store to ask."));
        }
        return durable.directory()
                .profile(user)
                .thenCombine(
                        durable.directory().friends(user),
                        (profile, friends) -> new UserReport.Privacy(
                                profile.name(), profile.hideLastSeen(), profile.invisible(), friends.size()))
                .thenCombine(
                        durable.lastSeen().load(user), (privacy, lastSeen) -> new DurablePart(lastSeen, privacy, null))
                .exceptionally(failure -> new DurablePart(
                        Optional.empty(),
                        null,
                        (Futures.cause(failure) instanceof StoreError
                                        ? "the durable store could not read it. "
                                        : "the durable store is unreachable. ")
                                + Futures.message(failure)));
    }

    private static UserReport report(VerdictWriter live, PositionStore.StoredPosition position, DurablePart kept) {
        AccountSnapshot found = live.account();
        Account account = found.account();
        List<Finding> findings = List.copyOf(FindingRules.in(found, live::isAliveOrUnknown));
        Activity lastSeen = account != null
                ? account.lastSeen()
                : kept.lastSeen().map(LastSeenStore.LastSeen::activity).orElse(null);
        Verdict verdict;
        if (!findings.isEmpty()) {
            verdict = live.of(findings.get(0));
        } else if (found.recomputed() != State.OFFLINE) {
            verdict = live.live();
        } else if (lastSeen != null) {
            verdict = live.offline(lastSeen);
        } else {
            verdict = kept.problem() == null
                    ? VerdictWriter.neverSeen()
                    : new Verdict(
                            Verdict.Kind.OFFLINE,
                            "Offline: there is no lease. Last seen is not known, because " + kept.problem());
        }
        return new UserReport(
                found.user(),
                found.at(),
                found.recomputed(),
                lastSeen == null || found.recomputed() != State.OFFLINE ? null : lastSeen.at(),
                verdict,
                live.next(),
                account == null ? null : account.state(),
                found.recomputed(),
                account != null
                        ? account.revision()
                        : kept.lastSeen().map(LastSeenStore.LastSeen::revision).orElse(0L),
                findings,
                found.devices().stream()
                        .map(device -> device(device, live.memberList()))
                        .toList(),
                found.events().stream()
                        .map(event -> new UserReport.DeviceEventView(
                                event.at(), event.device(), event.cause(), event.state()))
                        .toList(),
                found.watchers().stream().map(NodeId::name).sorted().toList(),
                kept.privacy(),
                shares(position, found.at()));
    }

    private static UserReport.Device device(AccountSnapshot.Device device, @Nullable MemberList memberList) {
        NodeId node = device.route() == null ? device.holder() : device.route().node();
        return new UserReport.Device(
                device.id(),
                device.state(),
                node == null ? null : node.name(),
                memberList == null ? null : Boolean.valueOf(node != null && memberList.isAlive(node)),
                device.left() == null ? null : device.left().toMillis());
    }

    private static UserReport.SharingSummary shares(PositionStore.StoredPosition position, Instant now) {
        if (position.rules() == null || !position.rules().sharing().isOnAt(now)) {
            return new UserReport.SharingSummary(false, null, 0, null, null);
        }
        Sharing sharing = position.rules().sharing();
        return new UserReport.SharingSummary(
                true,
                sharing.precision().word(),
                sharing.overrides().size(),
                sharing.until(),
                position.fix() == null ? null : position.fix().at());
    }

    private UserReport unreachable(UserId user, Throwable failure, DurablePart kept) {
        return UserReport.unreachable(
                user,
                clock.now(),
                "the live store is unreachable for this user. " + Futures.message(failure),
                kept.privacy());
    }
}

package dev.muster.core.ops.direct;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.erasure.Fence;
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
import dev.muster.core.riders.Ping;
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
            Optional<Ping> ping,
            UserReport.@Nullable Privacy privacy,
            @Nullable String problem) {
        static DurablePart unread(String problem) {
            return new DurablePart(Optional.empty(), Optional.empty(), null, problem);
        }

        DurablePart withPing(Optional<Ping> latest) {
            return new DurablePart(lastSeen, latest.or(this::ping), privacy, problem);
        }
    }

    CompletableFuture<UserReport> of(UserId user) {
        CompletableFuture<DurablePart> kept = kept(user);
        // The registry's shard may be away while the user's is not.
        CompletableFuture<Optional<MemberList>> members =
                OpsStores.unlessUnavailable(opsStores.registry().memberList());
        return opsStores
                .leases()
                .inspect(user, Set.of())
                .thenCombine(members, (account, list) -> new VerdictWriter(account, list.orElse(null)))
                .thenCompose(live -> opsStores
                        .positions()
                        .read(user)
                        .thenCompose(position -> kept.thenCompose(durable -> judge(live, position, durable))))
                .exceptionallyCompose(failure -> Futures.cause(failure) instanceof Unavailable
                        ? kept.thenApply(durable -> unreachable(user, failure, durable))
                        : failedFuture(failure));
    }

    private CompletableFuture<DurablePart> kept(UserId user) {
        OpsStores.Durable durable = opsStores.durable();
        if (durable == null) {
            return completedFuture(DurablePart.unread("this attachment has no durable store to ask."));
        }
        return durable.directory()
                .profile(user)
                .thenCombine(
                        durable.directory().friends(user),
                        (profile, friends) -> new UserReport.Privacy(
                                profile.name(), profile.hideLastSeen(), profile.invisible(), friends.size()))
                .thenCombine(
                        durable.lastSeen().load(user),
                        (privacy, lastSeen) -> new DurablePart(lastSeen, Optional.empty(), privacy, null))
                .thenCombine(durable.riders().latest(user), DurablePart::withPing)
                .exceptionally(failure -> DurablePart.unread((Futures.cause(failure) instanceof StoreError
                                ? "the durable store could not read it. "
                                : "the durable store is unreachable. ")
                        + Futures.message(failure)));
    }

    private CompletableFuture<UserReport> judge(
            VerdictWriter live, PositionStore.StoredPosition position, DurablePart kept) {
        AccountSnapshot found = live.account();
        List<Finding> findings = findings(live);
        Activity lastSeen = lastSeen(found, kept);
        Verdict verdict;
        if (!findings.isEmpty()) {
            verdict = live.of(findings.get(0));
        } else if (found.recomputed() != State.OFFLINE) {
            verdict = live.live();
        } else if (lastSeen != null) {
            String riding = rider(found, kept)
                    .filter(UserReport.RiderSummary::online)
                    .map(live::riding)
                    .orElse("");
            verdict = new Verdict(Verdict.Kind.OFFLINE, (live.offline(lastSeen).text() + " " + riding).strip());
        } else {
            return withoutPresence(live, position, kept);
        }
        return completedFuture(report(live, position, kept, verdict));
    }

    /** Before it says "never seen" it looks at the erasures, and at the rider's lane, which may be on another shard. */
    private CompletableFuture<UserReport> withoutPresence(
            VerdictWriter live, PositionStore.StoredPosition position, DurablePart kept) {
        UserId user = live.account().user();
        CompletableFuture<Optional<Fence>> erasure = kept.problem() != null
                ? completedFuture(Optional.empty())
                : opsStores.requireDurable().erasures().readClosed(user);
        return opsStores
                .lanes()
                .of(user)
                .read(user)
                .thenApply(kept::withPing)
                .thenCombine(
                        erasure,
                        (known, fence) -> report(
                                live,
                                position,
                                known,
                                fence.map(VerdictWriter::erased).orElseGet(() -> unerased(live, known))))
                .exceptionally(failure -> report(
                        live,
                        position,
                        kept,
                        rider(live.account(), kept)
                                .map(live::rider)
                                .orElseGet(() -> notKnown("a store could not be read. " + Futures.message(failure)))));
    }

    private static Verdict unerased(VerdictWriter live, DurablePart kept) {
        UserReport.Privacy privacy = kept.privacy();
        return rider(live.account(), kept)
                .map(live::rider)
                .orElseGet(() -> privacy == null
                        ? notKnown(requireNonNull(kept.problem()))
                        : VerdictWriter.neverSeen(privacy.name() != null || privacy.friends() > 0));
    }

    private static Verdict notKnown(String because) {
        return new Verdict(
                Verdict.Kind.OFFLINE, "Offline: there is no lease. Last seen is not known, because " + because);
    }

    private static List<Finding> findings(VerdictWriter live) {
        return FindingRules.in(live.account(), live::isAliveOrUnknown).stream()
                .filter(finding -> finding != Finding.UNSENT)
                .toList();
    }

    private static @Nullable Activity lastSeen(AccountSnapshot found, DurablePart kept) {
        return found.account() != null
                ? found.account().lastSeen()
                : kept.lastSeen().map(LastSeenStore.LastSeen::activity).orElse(null);
    }

    private static Optional<UserReport.RiderSummary> rider(AccountSnapshot found, DurablePart kept) {
        return kept.ping().map(ping -> new UserReport.RiderSummary(ping.isOnlineAt(found.at()), ping.at()));
    }

    private static UserReport report(
            VerdictWriter live, PositionStore.StoredPosition position, DurablePart kept, Verdict verdict) {
        AccountSnapshot found = live.account();
        Account account = found.account();
        Activity lastSeen = lastSeen(found, kept);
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
                findings(live),
                found.devices().stream()
                        .map(device -> device(device, live.memberList()))
                        .toList(),
                found.events().stream()
                        .map(event -> new UserReport.DeviceEventView(
                                event.at(), event.device(), event.cause(), event.state()))
                        .toList(),
                found.watchers().stream().map(NodeId::name).sorted().toList(),
                kept.privacy(),
                shares(position, found.at()),
                rider(found, kept).orElse(null),
                (account != null && account.unsent()) ? true : null);
    }

    private static UserReport.Device device(AccountSnapshot.Device device, @Nullable MemberList memberList) {
        NodeId node = device.route() == null ? device.holder() : device.route().node();
        return new UserReport.Device(
                device.id(),
                device.state(),
                node == null ? null : node.name(),
                memberList == null ? null : Boolean.valueOf(node != null && memberList.isAlive(node)),
                device.left() == null ? null : device.left().toMillis(),
                device.rooms().isEmpty() ? null : device.rooms());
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

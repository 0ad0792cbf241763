package dev.muster.core.ops.direct;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.erasure.Fence;
import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.State;
import dev.muster.core.ops.UserReport;
import dev.muster.core.ops.Verdict;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.Activity;
import dev.muster.core.presence.DeviceEvent;
import dev.muster.core.repair.Finding;
import dev.muster.core.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the evidence about an account into a sentence or two. {@code memberList} is null if the registry cannot be read. */
record VerdictWriter(AccountSnapshot account, @Nullable MemberList memberList) {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss 'UTC'").withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter DATE_AND_TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'").withZone(ZoneOffset.UTC);

    Verdict of(Finding gravest) {
        String stored = account.stored().word();
        String text = switch (gravest) {
            case GHOST ->
                "Ghost: stored as " + stored + " with no lease" + ghostSince()
                        + ". Readers are told offline, but watchers have not been.";
            case HIDDEN ->
                "Hidden: " + names(AccountSnapshot.Device::hasLease) + " holds a lease, yet the account is stored as "
                        + stored + ".";
            case ORPHAN ->
                "Orphan: " + names(device -> !device.hasLease()) + " is still listed, though its lease has run out.";
            case DEAD_ROUTE ->
                "Dead route: " + names(this::isStranded) + " is routed to a node that cannot deliver to it.";
            case IMMORTAL ->
                "Immortal: the lease of " + names(device -> device.hasLease() && device.left() == null)
                        + " will never run out.";
            case UNSAVED -> "Offline, but last seen has not yet reached the durable store.";
            case UNSENT -> throw new IllegalArgumentException("An unsent event does not change how a user shows.");
            case STALE_WATCHER ->
                "Stale watcher: a dead node is still listed as watching this user, who is "
                        + account.recomputed().word() + ".";
        };
        return new Verdict(Verdict.Kind.valueOf(gravest.name()), text);
    }

    Verdict live() {
        AccountSnapshot.Device freshest = account.devices().stream()
                .filter(device -> device.state() == account.recomputed())
                .max(Comparator.comparing(device -> requireNonNullElse(device.left(), Duration.ZERO)))
                .orElseThrow();
        String state = account.recomputed() == State.ONLINE ? "Online: " : "Away: ";
        String ended = account.events().stream()
                .filter(event -> event.state() == State.OFFLINE
                        && account.device(event.device()).isEmpty())
                .findFirst()
                .map(event -> " " + ending(event))
                .orElse("");
        return new Verdict(Verdict.Kind.LIVE, state + sign(freshest) + ended);
    }

    Verdict offline(Activity last) {
        String how = account.events().stream()
                .findFirst()
                .filter(event -> event.state() == State.OFFLINE)
                .map(event -> " " + ending(event))
                .orElse("");
        return new Verdict(
                Verdict.Kind.OFFLINE,
                "Offline: last seen on " + last.device() + " " + span(Duration.between(last.at(), account.at()))
                        + " ago." + how);
    }

    /** The state lasts as long as the longest lease that gives it. A lease with no end never lets it change. */
    UserReport.@Nullable Next next() {
        State state = account.recomputed();
        Function<AccountSnapshot.Device, Duration> left =
                device -> requireNonNullElse(device.left(), ChronoUnit.FOREVER.getDuration());
        Optional<Duration> lasts = account.devices().stream()
                .filter(device -> device.hasLease() && device.state() == state)
                .map(left)
                .max(Comparator.naturalOrder());
        if (lasts.isEmpty() || lasts.get().equals(ChronoUnit.FOREVER.getDuration())) {
            return null;
        }
        State then = account.devices().stream()
                .filter(device -> device.hasLease() && left.apply(device).compareTo(lasts.get()) > 0)
                .map(AccountSnapshot.Device::state)
                .reduce(State.OFFLINE, State::with);
        Instant at = account.at().plus(lasts.get());
        return new UserReport.Next(
                at, then, "Goes " + then.word() + " at " + TIME.format(at) + " unless it is heard from.");
    }

    static Verdict neverSeen(boolean hasProfileOrFriends) {
        return new Verdict(
                Verdict.Kind.NEVER_SEEN,
                hasProfileOrFriends
                        ? "Never seen connected or riding, although this user has a profile or friends."
                        : "Never seen: no store has a record of this id connecting or riding. Ids are case-sensitive.");
    }

    static Verdict erased(Fence fence) {
        return new Verdict(
                Verdict.Kind.ERASED,
                fence.stage() == Fence.Stage.ERASED
                        ? "Erased at " + DATE_AND_TIME.format(fence.erasedAt())
                                + ". Only a hash of the id is kept. A token issued since would start a new account."
                        : "Being erased since " + DATE_AND_TIME.format(fence.erasedAt())
                                + ". If that does not end in a few seconds, erase the user again to resume.");
    }

    Verdict rider(UserReport.RiderSummary rider) {
        return new Verdict(
                Verdict.Kind.RIDER, riding(rider) + " No socket has connected, so their presence is offline.");
    }

    String riding(UserReport.RiderSummary rider) {
        return (rider.online() ? "Online" : "Offline") + " as a rider: last ping "
                + span(Duration.between(rider.lastPingAt(), account.at())) + " ago.";
    }

    private String sign(AccountSnapshot.Device device) {
        Duration left = requireNonNullElse(device.left(), Duration.ZERO);
        Optional<Member> holder = Optional.ofNullable(device.holder()).flatMap(this::member);
        if (account.hasLostSocket(device.id())) {
            return device.id() + " has lost its socket, and has " + span(left) + " to reconnect.";
        }
        return holder.map(node -> device.id() + " sent a heartbeat "
                        + span(node.presenceLease().minus(left)) + " ago.")
                .orElse(device.id() + " holds a lease for another " + span(left) + ".");
    }

    private String ending(DeviceEvent event) {
        String when =
                (Duration.between(event.at(), account.at()).toHours() < 12 ? TIME : DATE_AND_TIME).format(event.at());
        String what = switch (event.cause()) {
            case CLOSED -> "was released by a clean close";
            case GRACE_ENDED -> "ended after its socket broke,";
            case NODE_STOPPED -> "ended when its node stopped,";
            case REAPED -> "was cleared after its node died,";
            case REPAIRED -> "was cleared by a repair";
            case REMOVED -> "was ended by an operator";
            default -> "ran out";
        };
        return "The lease of " + event.device() + " " + what + " at " + when + ".";
    }

    private String ghostSince() {
        return account.devices().stream()
                .flatMap(device -> Stream.ofNullable(device.holder()))
                .filter(node -> !isAliveOrUnknown(node))
                .flatMap(node -> member(node).stream())
                .max(Comparator.comparing(Member::lastBeat))
                .map(node -> "; its node " + node.id().name() + " has been silent for "
                        + span(Duration.between(
                                node.lastBeat(), requireNonNull(memberList).at())))
                .orElse("");
    }

    private boolean isStranded(AccountSnapshot.Device device) {
        return !device.hasLease()
                || (device.route() != null && !isAliveOrUnknown(device.route().node()));
    }

    /** While the registry cannot be read, no node is judged dead. */
    boolean isAliveOrUnknown(NodeId node) {
        return memberList == null || memberList.isAlive(node);
    }

    private Optional<Member> member(NodeId node) {
        return memberList == null ? Optional.empty() : memberList.member(node);
    }

    private String names(Predicate<AccountSnapshot.Device> which) {
        return account.devices().stream()
                .filter(which)
                .map(device -> device.id().value())
                .collect(Collectors.joining(" and "));
    }

    private static String span(Duration time) {
        return Durations.words(time);
    }
}

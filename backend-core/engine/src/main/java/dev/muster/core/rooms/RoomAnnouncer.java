package dev.muster.core.rooms;

import static java.time.Duration.ofMillis;

import dev.muster.core.bus.Topic;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;

/** Tells a room's hosts, this one included, about this worker's members of it. */
@LoopConfined
final class RoomAnnouncer {
    /** Half of the 100 ms for which changes are gathered. The rest is spent before they are pushed. */
    private static final Duration GATHERS_FOR = ofMillis(50);

    private final RoomContext context;
    private final Topic<Announcement> channel;
    private final Collection<RoomConnection> connections;
    private final Consumer<Announcement> toOwnHost;
    private final SingleFlight<Void> announce;

    private Map<UserId, Announcement.Member> announced = Map.of();
    private long number;
    private long announcedNanos;
    private int unpublished;
    private long sinceMicros;
    private boolean owesAll = true;
    private boolean owesAsk;
    private boolean owesSign;

    /** Whether the last announcement left out a connection that may yet prove to be alive. */
    private boolean hasDoubts;

    RoomAnnouncer(
            RoomContext context,
            Topic<Announcement> channel,
            Collection<RoomConnection> connections,
            Consumer<Announcement> toOwnHost) {
        this.context = context;
        this.channel = channel;
        this.connections = connections;
        this.toOwnHost = toOwnHost;
        announce = new SingleFlight<>(context.loop(), this::announceNow);
    }

    /** Some connection has joined, left or changed its state. */
    void changedAt(long micros) {
        sinceMicros = sinceMicros == 0 ? micros : sinceMicros;
        announce.request();
    }

    /** Some member's profile has been read, and may now hide them or show them. */
    void profileChanged() {
        announce.request();
    }

    void listAll() {
        owesAll = true;
        announce.request();
    }

    /** Asks every host for all of its members. Whatever made this one miss something may have made them miss something too. */
    void ask() {
        owesAsk = true;
        listAll();
    }

    /**
     * Repeats what could not be published, and gives a sign of life three times in a lease. Each sign names the announcement
     * before it, so a host that has missed that finds out.
     */
    void tick() {
        owesSign = !announced.isEmpty()
                && context.hasPassed(context.settings().lease().dividedBy(3), announcedNanos);
        if (owesSign || owesAll || hasDoubts) {
            announce.request();
        }
    }

    /** Whether the other hosts have been told everything. */
    boolean isIdle() {
        return !announce.isRunning() && unpublished == 0 && !owesAll;
    }

    private CompletableFuture<Void> announceNow() {
        Map<UserId, Announcement.Member> now = members();
        long since = sinceMicros;
        sinceMicros = 0;
        List<Announcement.Member> changed = now.values().stream()
                .filter(member -> owesAll || !member.equals(announced.get(member.user())))
                .toList();
        List<UserId> left = announced.keySet().stream()
                .filter(user -> !owesAll && !now.containsKey(user))
                .toList();
        if (changed.isEmpty() && left.isEmpty() && !owesAll && !owesSign) {
            return Futures.done();
        }
        Announcement news = new Announcement(
                context.self(),
                context.numbers().incrementAndGet(),
                owesAll ? 0 : number,
                changed,
                left,
                owesAsk,
                since);
        announced = now;
        number = news.number();
        announcedNanos = context.nanos();
        owesAll = false;
        owesAsk = false;
        owesSign = false;
        toOwnHost.accept(news);
        publish(news);
        return context.loop().after(GATHERS_FOR);
    }

    private void publish(Announcement news) {
        unpublished++;
        context.telemetry().count(Count.ROOM_PUBLISHES);
        context.loop().when(context.bus().publish(channel, news), sent -> unpublished--, failure -> {
            context.telemetry().failures(BackgroundWork.ROOM_UPKEEP).accept(failure);
            unpublished--;
            owesAll = true;
            owesAsk |= news.asks();
        });
    }

    /** A user whose profile is being read again stays as they were. With too many to list, nobody needs their states. */
    private Map<UserId, Announcement.Member> members() {
        Map<UserId, Announcement.Member> members = new LinkedHashMap<>();
        hasDoubts = false;
        for (RoomConnection connection : connections) {
            if (connection.isInDoubt()) {
                hasDoubts = true;
                continue;
            }
            connection
                    .asMember()
                    .or(() -> Optional.ofNullable(announced.get(connection.user)))
                    .ifPresent(member -> members.merge(
                            member.user(),
                            member,
                            BinaryOperator.maxBy(Comparator.comparingLong(Announcement.Member::changedMicros))));
        }
        if (members.values().stream().filter(member -> !member.hidden()).count() > RoomMembers.MAX_LISTED) {
            members.replaceAll(
                    (user, member) -> new Announcement.Member(user, MemberState.EMPTY.json(), 0, member.hidden()));
        }
        return members;
    }
}

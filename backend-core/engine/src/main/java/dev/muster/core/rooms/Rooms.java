package dev.muster.core.rooms;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.people.People;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Rooms on one worker: the entry to this package.
 *
 * <p>A {@code join} goes from its connection's {@link RoomList} to the {@link Room}, whose {@link RoomAnnouncer} publishes it.
 * Each worker that has members there adds it to its {@link RoomHosts}, and each {@link RoomConnection} is pushed the difference.
 */
@LoopConfined
public final class Rooms {
    private static final Duration LONGEST_TICK = ofMillis(500);
    private static final Duration READS_WITHIN = ofSeconds(2);
    private static final Duration LOAD_WINDOW = ofSeconds(5);

    /** How many rooms a worker may listen to before it refuses to open one only for a read. */
    private static final int MAX_FOR_READS = 100_000;

    /** Says whether a user is in a thread now. */
    public interface ThreadMembership {
        CompletableFuture<Boolean> isMember(UserId user, ThreadId thread);
    }

    private final RoomContext context;
    private final ThreadMembership threads;
    private final Map<RoomName, Room> rooms = new LinkedHashMap<>();
    private final Set<RoomList> lists = new LinkedHashSet<>();
    private Loop.Timer timer = Loop.Timer.NONE;
    private Map<RoomName, RoomLoad> busiest = Map.of();
    private long measuredNanos;

    public Rooms(
            int worker,
            ThreadMembership threads,
            People people,
            LoopContext fleet,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            RoomSettings settings) {
        this.threads = threads;
        context = new RoomContext(
                new Announcement.Host(fleet.self(), worker),
                new AtomicLong(),
                people,
                fleet,
                bus,
                loop,
                telemetry,
                settings);
    }

    /** An empty list for one connection. {@code record} keeps the names of its rooms where operators can read them. */
    public RoomList openList(
            UserId user,
            BooleanSupplier holdsLease,
            Consumer<RoomUpdate> push,
            Function<List<RoomName>, CompletableFuture<Void>> record) {
        RoomList list = new RoomList(user, holdsLease, push, record, this::open, threads, context, lists::remove);
        lists.add(list);
        return list;
    }

    /** Everybody who is in a room, with no privacy. It fails if the other nodes cannot be asked. */
    public CompletableFuture<RoomMembers> read(RoomName name) {
        if (rooms.size() >= MAX_FOR_READS && !rooms.containsKey(name)) {
            throw Unavailable.overloaded(LOAD_WINDOW);
        }
        CompletableFuture<RoomMembers> members = open(name).read();
        return context.loop()
                .doneOrAfter(members, READS_WITHIN)
                .thenCompose(over -> members.isDone()
                        ? members
                        : failedFuture(new Unavailable("The room's channel does not answer.")));
    }

    /** Asks every room's hosts again, and checks again who may be in a thread's room. */
    public CompletableFuture<Void> reread(Predicate<UserId> users) {
        rooms.values().forEach(Room::reread);
        return Futures.inBatches(
                lists.stream().filter(list -> users.test(list.user())).toList(),
                64,
                list -> context.loop().call(list::reread));
    }

    /** Their changes and pushes are per second, over the last few seconds. */
    public Map<RoomName, RoomLoad> busiest() {
        if (context.hasPassed(LOAD_WINDOW, measuredNanos) || rooms.isEmpty()) {
            double seconds = Math.max(1, (context.nanos() - measuredNanos) / 1e9);
            measuredNanos = context.nanos();
            busiest = RoomLoad.busiest(rooms.entrySet().stream()
                    .map(room ->
                            Map.entry(room.getKey(), room.getValue().takeLoad().perSecond(seconds))));
        }
        return busiest;
    }

    private Room open(RoomName name) {
        if (rooms.isEmpty()) {
            timer = context.loop()
                    .every(
                            Collections.min(List.of(
                                    LONGEST_TICK, context.settings().lease().dividedBy(12))),
                            this::tick);
        }
        return rooms.computeIfAbsent(name, first -> new Room(name, context));
    }

    private void tick() {
        rooms.values().removeIf(room -> !room.tick());
        if (rooms.isEmpty()) {
            timer.cancel();
        }
    }
}

package dev.muster.core.repair;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.model.Page;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.State;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.Account;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.shard.Priority;
import dev.muster.core.text.Digests;
import dev.muster.core.text.Json;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists who is online, a page at a time, by walking the keyspace. It gives the stored states, as events do, so that the two
 * always add up. Somebody who stays online is listed even if they move to another node, which a walk of the rosters would miss.
 */
@LoopConfined
public final class OnlineUsers {
    public static final int USUAL_PAGE = 1_000;
    public static final int LONGEST_PAGE = 10_000;

    /** A page ends after this many steps, however few users it has found. */
    private static final int MAX_STEPS = 12;

    private static final int MAX_KEYS_PER_STEP = 5_000;

    /** An online user has five keys or more, so a step of this many for each place that is left seldom overflows the page. */
    private static final int KEYS_PER_PLACE = 3;

    @SchemaName("OnlineUser")
    public record OnlineUser(UserId user, State state, long revision) {}

    /** {@code next} is the following page's cursor, and null on the last. */
    @SchemaName("OnlineUsers")
    public record Listing(List<OnlineUser> users, @Nullable String next) {}

    /**
     * Where a walk is.
     *
     * @param layout a store's cursor means something only to the server that gave it, so the walk holds only for these segments
     * @param given users of the next step who were on an earlier page, because even the shortest step did not fit
     */
    record Cursor(String layout, int segment, String at, List<UserId> given) {
        Cursor {
            Json.required(layout, "layout");
            Json.requiredList(given, "given");
            if (segment < 0 || Json.required(at, "at").isEmpty()) {
                throw notACursor();
            }
        }

        static Cursor parse(String text) {
            try {
                return Json.read(new String(Base64.getUrlDecoder().decode(text), UTF_8), Cursor.class);
            } catch (IllegalArgumentException | Refusal unreadable) {
                throw notACursor();
            }
        }

        String text() {
            return Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(Json.write(this).getBytes(UTF_8));
        }

        Cursor then(@Nullable String next) {
            return next == null
                    ? new Cursor(layout, segment + 1, Page.START, List.of())
                    : new Cursor(layout, segment, next, List.of());
        }
    }

    private final Keyspace keyspace;
    private final LeaseStore leases;
    private final Fences fences;
    private final LoopContext context;
    private final Loop loop;

    public OnlineUsers(Keyspace keyspace, LeaseStore leases, Fences fences, LoopContext context, Loop loop) {
        this.keyspace = keyspace;
        this.leases = leases;
        this.fences = fences;
        this.context = context;
        this.loop = loop;
    }

    public CompletableFuture<Listing> page(@Nullable String cursor, int limit) {
        Cursor given = cursor == null || cursor.isEmpty() ? null : Cursor.parse(cursor);
        return loop.on(keyspace.layout()).thenCompose(found -> {
            List<Keyspace.Segment> segments = found.stream()
                    .sorted(Comparator.comparing(Keyspace.Segment::id))
                    .toList();
            String layout = Digests.key(segments.stream()
                    .map(segment -> segment.id() + segment.slots())
                    .toList());
            if (given != null && !given.layout().equals(layout)) {
                throw new Refusal(
                        Refusal.Code.CONFLICT,
                        "The live store's shards have changed since the first page. Start again.");
            }
            Walk walk = new Walk(segments, limit, given == null ? new Cursor(layout, 0, Page.START, List.of()) : given);
            return walk.step(KEYS_PER_PLACE * limit)
                    .thenCompose(walked -> read(walk.users))
                    .thenApply(users -> {
                        checkTrusted();
                        return new Listing(users, walk.isOver() ? null : walk.at.text());
                    });
        });
    }

    private static Refusal notACursor() {
        return Refusal.badInput("cursor must be the next of the page before.");
    }

    /** A receiver takes whoever is not listed for offline, so a list with a shard missing would be worse than none. */
    private void checkTrusted() {
        if (!context.store().untrustedSlots().isEmpty()) {
            throw new Unavailable(
                    "A shard of the live store is away or being restored, so it cannot yet say who is online.");
        }
    }

    private CompletableFuture<List<OnlineUser>> read(Set<UserId> users) {
        Map<UserId, OnlineUser> online = new TreeMap<>();
        return context.scheduler()
                .inTurns(
                        users.stream().filter(user -> !fences.isClosed(user)).toList(),
                        user -> user,
                        user -> context.scheduler()
                                .run(Priority.READ, user, () -> leases.read(user))
                                .thenAccept(found -> {
                                    Account account = found.account();
                                    if (account != null && account.state() != State.OFFLINE) {
                                        online.put(user, new OnlineUser(user, account.state(), account.revision()));
                                    }
                                })
                                // Another program's key of the same name. The store has logged it.
                                .exceptionallyCompose(failure ->
                                        RetryPolicy.mayPass(failure) ? failedFuture(failure) : Futures.done()))
                .thenApply(done -> List.copyOf(online.values()));
    }

    /** The walk for one page. A step gives however many users it meets, so one that does not fit is left for the next page. */
    private final class Walk {
        final List<Keyspace.Segment> segments;
        final int limit;
        final Set<UserId> users = new LinkedHashSet<>();
        Cursor at;
        int steps;

        Walk(List<Keyspace.Segment> segments, int limit, Cursor from) {
            this.segments = segments;
            this.limit = limit;
            at = from;
        }

        boolean isOver() {
            return at.segment() >= segments.size();
        }

        CompletableFuture<Void> step(int wanted) {
            if (isOver() || users.size() == limit || steps >= MAX_STEPS) {
                return Futures.done();
            }
            int keys = at.given().isEmpty() ? Math.min(wanted, MAX_KEYS_PER_STEP) : 1;
            return loop.on(keyspace.walkConnected(segments.get(at.segment()).id(), at.at(), keys))
                    .thenCompose(page -> {
                        List<UserId> met = page.items().stream()
                                .filter(user -> !at.given().contains(user))
                                .toList();
                        int room = limit - users.size();
                        if (met.size() <= room) {
                            users.addAll(met);
                            at = at.then(page.next());
                            // The memory store has many small segments, and passing one costs nothing.
                            steps += page.next() == null && !keyspace.hasServers() ? 0 : 1;
                            return step(met.size() < room / 8 + 1 ? keys * 2 : KEYS_PER_PLACE * (room - met.size()));
                        } else if (keys > 1) {
                            return users.isEmpty() ? step(keys / 2) : Futures.done();
                        } else if (users.isEmpty()) {
                            users.addAll(met.subList(0, room));
                            at = new Cursor(
                                    at.layout(),
                                    at.segment(),
                                    at.at(),
                                    Stream.concat(at.given().stream(), users.stream())
                                            .toList());
                        }
                        return Futures.done();
                    });
        }
    }
}

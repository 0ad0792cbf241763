package dev.muster.core.threads;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.Membership;
import dev.muster.core.model.Digests;
import dev.muster.core.model.Futures;
import dev.muster.core.model.Ids;
import dev.muster.core.model.Json;
import dev.muster.core.model.Loop;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Fences;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Makes threads, and changes who is in them. A caller of null is the service. A thread is listed under a user before
 * they are given a seat, so that no seat is ever missing from their list. It belongs to the node's loop.
 */
public final class Groups {
    private static final int MAX_TITLE = 256;
    private static final int MAX_AVATAR = 2_048;
    private static final int LISTED_AT_ONCE = 256;

    public record Opening(List<UserId> members, @Nullable String title) {
        public Opening {
            Json.requiredList(members, "members");
            Ids.checkText("title", title, MAX_TITLE);
        }
    }

    /** A null field stays as it is, and an empty one is removed. */
    public record Naming(@Nullable String title, @Nullable String avatar) {
        public Naming {
            Ids.checkText("title", title, MAX_TITLE);
            Ids.checkText("avatar", avatar, MAX_AVATAR);
        }
    }

    /** A null field stays as it is. */
    public record SeatPatch(
            @Nullable Boolean muted, @Nullable Long readSeq) {
        public SeatPatch {
            if (readSeq != null && readSeq < 0) {
                throw Refusal.badInput("readSeq must not be negative.");
            }
        }
    }

    public record View(
            ThreadId thread,
            boolean direct,
            @Nullable String title,
            @Nullable String avatar,
            List<UserId> members,
            @Nullable UserId creator,
            Instant createdAt) {
        static View of(Charter charter) {
            return new View(
                    charter.thread(),
                    charter.direct(),
                    charter.title(),
                    charter.avatar(),
                    charter.members().keySet().stream().sorted().toList(),
                    charter.creator(),
                    charter.createdAt());
        }
    }

    private final Charters charters;
    private final Dispatch dispatch;
    private final Fences fences;
    private final Membership membership;
    private final Loop loop;
    private final String salt;
    private final ThreadSettings settings;
    private long groupsMade;

    Groups(
            Charters charters,
            Dispatch dispatch,
            Fences fences,
            Membership membership,
            Loop loop,
            String salt,
            ThreadSettings settings) {
        this.charters = charters;
        this.dispatch = dispatch;
        this.fences = fences;
        this.membership = membership;
        this.loop = loop;
        this.salt = salt;
        this.settings = settings;
    }

    /** A direct thread's id comes from its two members, so two nodes that open it at once open the same one. */
    public CompletableFuture<View> open(@Nullable UserId caller, Opening opening) {
        List<UserId> members = opening.members().stream().distinct().sorted().toList();
        String title = changed(opening.title(), null);
        checkRoom(members.size());
        if (caller != null && !members.contains(caller)) {
            throw new Refusal(Refusal.Code.FORBIDDEN, "members must include the caller.");
        } else if (members.size() < (title == null ? 2 : 1)) {
            throw Refusal.badInput("members must name two users, or one for a group with a title.");
        }
        boolean direct = members.size() == 2 && title == null;
        ThreadId thread = new ThreadId(
                direct
                        ? "d" + Digests.key(salt, members.get(0), members.get(1))
                        : "g" + Digests.key(salt, membership.self(), ++groupsMade));
        Map<UserId, Charter.Seat> seats = new LinkedHashMap<>();
        members.forEach(member -> seats.put(member, new Charter.Seat(now(), 0, false)));
        Charter first = new Charter(thread, 1, direct, title, null, caller, now(), seats);
        return fences.guard(members, () -> create(first)).thenApply(View::of);
    }

    public CompletableFuture<View> read(@Nullable UserId caller, ThreadId thread) {
        return charters.read(thread).thenApply(now -> View.of(now.charter().admit(caller)));
    }

    public CompletableFuture<View> rename(@Nullable UserId caller, ThreadId thread, Naming naming) {
        return charters.change(
                        thread,
                        now -> completedFuture(now.charter()
                                .admit(caller)
                                .named(
                                        changed(naming.title(), now.charter().title()),
                                        changed(naming.avatar(), now.charter().avatar()))))
                .thenApply(change -> View.of(change.after()));
    }

    public CompletableFuture<Void> add(@Nullable UserId caller, ThreadId thread, UserId user) {
        return fences.guard(
                        List.of(user),
                        () -> charters.change(thread, now -> {
                            Charter charter = now.charter().admit(caller);
                            if (!charter.members().containsKey(user)) {
                                checkGroup(charter);
                                checkRoom(charter.members().size() + 1);
                            }
                            return seat(charter, now.head(), List.of(user));
                        }))
                .thenCompose(change -> dispatch.invite(
                        change.after(),
                        dispatch.hasChannel(change.before())
                                ? Set.of(user)
                                : change.after().members().keySet()));
    }

    public CompletableFuture<Void> remove(@Nullable UserId caller, ThreadId thread, UserId user) {
        return charters.change(thread, now -> {
                    Charter charter = now.charter().admit(caller);
                    checkGroup(charter);
                    if (caller != null && !caller.equals(user) && !caller.equals(charter.creator())) {
                        throw new Refusal(
                                Refusal.Code.FORBIDDEN, "Only a group's creator, or the service, removes others.");
                    }
                    return completedFuture(charter.without(user));
                })
                .thenRun(() -> {});
    }

    /** A read position never moves back, nor past the last message. */
    public CompletableFuture<SeatPatch> patchSeat(ThreadId thread, UserId user, SeatPatch patch) {
        return fences.guard(
                        List.of(user),
                        () -> charters.change(thread, now -> {
                            Charter.Seat seat = now.charter().seatOf(user);
                            long read = Math.min(now.head().seq(), requireNonNullElse(patch.readSeq(), 0L));
                            return charters.store()
                                    .markRead(user, thread, seat, Math.max(read, seat.joinedAfter()))
                                    .thenApply(marked -> now.charter()
                                            .with(
                                                    user,
                                                    new Charter.Seat(
                                                            seat.joinedAt(),
                                                            seat.joinedAfter(),
                                                            requireNonNullElse(patch.muted(), seat.muted()))));
                        }))
                .thenCompose(change -> charters.store()
                        .threadsOf(user)
                        .thenApply(read ->
                                new SeatPatch(change.after().seatOf(user).muted(), read.get(thread))));
    }

    /** If it exists, a member who was erased and has come back gets their seat again. */
    private CompletableFuture<Charter> create(Charter first) {
        List<UserId> members = List.copyOf(first.members().keySet());
        return charters.store()
                .head(first.thread())
                .thenCompose(exists -> exists.isPresent()
                        ? completedFuture(false)
                        : list(first, members)
                                .thenCompose(listed -> charters.store().replace(first)))
                .thenCompose(made -> made
                        ? completedFuture(first)
                        : charters.change(first.thread(), now -> seat(now.charter(), now.head(), members))
                                .thenApply(Charters.Change::after))
                .thenComposeAsync(charter -> dispatch.invite(charter, members).thenApply(invited -> charter), loop);
    }

    private CompletableFuture<Charter> seat(Charter charter, Head head, List<UserId> users) {
        List<UserId> newcomers = users.stream()
                .filter(user -> !charter.members().containsKey(user))
                .toList();
        Charter seated = charter;
        for (UserId user : newcomers) {
            seated = seated.with(user, new Charter.Seat(now(), head.seq(), false));
        }
        Charter result = seated;
        return list(result, newcomers).thenApply(listed -> result);
    }

    private CompletableFuture<Void> list(Charter charter, List<UserId> users) {
        return Futures.inBatches(
                users,
                LISTED_AT_ONCE,
                user -> charters.store()
                        .markRead(
                                user,
                                charter.thread(),
                                charter.seatOf(user),
                                charter.seatOf(user).joinedAfter()));
    }

    private void checkRoom(int members) {
        if (members > settings.members()) {
            throw Refusal.pastLimit("members in a group", settings.members(), "limits.members");
        }
    }

    private static void checkGroup(Charter charter) {
        if (charter.direct()) {
            throw new Refusal(Refusal.Code.CONFLICT, "A direct thread keeps its two members. Make a group instead.");
        }
    }

    private static @Nullable String changed(@Nullable String wanted, @Nullable String before) {
        return wanted == null ? before : wanted.isEmpty() ? null : wanted;
    }

    private Instant now() {
        return membership.clock().now().truncatedTo(ChronoUnit.MICROS);
    }
}

package dev.muster.core.threads;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.Fences;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Ids;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Digests;
import dev.muster.core.text.Json;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Makes threads, and changes who is in them. A caller of null is the service. It belongs to the node's loop. */
public final class Groups {
    private static final int MAX_TITLE = 256;
    private static final int MAX_AVATAR = 2_048;

    @SchemaName("GroupsOpening")
    public record Opening(List<UserId> members, @Nullable String title) {
        public Opening {
            Json.requiredList(members, "members");
            Ids.checkText("title", title, MAX_TITLE);
        }
    }

    /** A null field stays as it is, and an empty one is removed. */
    @SchemaName("GroupsNaming")
    public record Naming(@Nullable String title, @Nullable String avatar) {
        public Naming {
            Ids.checkText("title", title, MAX_TITLE);
            Ids.checkText("avatar", avatar, MAX_AVATAR);
        }
    }

    /** A null field stays as it is. */
    @SchemaName("GroupsSeatPatch")
    public record SeatPatch(
            @Nullable Boolean muted, @Nullable Long readSeq) {
        public SeatPatch {
            if (readSeq != null && readSeq < 0) {
                throw Refusal.badInput("readSeq must not be negative.");
            }
        }
    }

    @SchemaName("GroupsView")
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
    private final Seating seating;
    private final ContactRules contact;
    private final InboxIndexer indexer;
    private final Dispatch dispatch;
    private final Fences fences;
    private final NodeId self;
    private final Loop loop;
    private final String salt;
    private long groupsMade;

    Groups(
            Charters charters,
            Seating seating,
            ContactRules contact,
            InboxIndexer indexer,
            Dispatch dispatch,
            Fences fences,
            NodeId self,
            Loop loop,
            String salt) {
        this.charters = charters;
        this.seating = seating;
        this.contact = contact;
        this.indexer = indexer;
        this.dispatch = dispatch;
        this.fences = fences;
        this.self = self;
        this.loop = loop;
        this.salt = salt;
    }

    /** A direct thread's id comes from its two members, so two nodes that open it at once open the same one. */
    public CompletableFuture<View> open(@Nullable UserId caller, Opening opening) {
        List<UserId> members = opening.members().stream().distinct().sorted().toList();
        String title = changed(opening.title(), null);
        seating.checkRoom(members.size());
        if (caller != null && !members.contains(caller)) {
            throw new Refusal(Refusal.Code.FORBIDDEN, "members must include the caller.");
        } else if (members.size() < (title == null ? 2 : 1)) {
            throw Refusal.badInput("members must name two users, or one for a group with a title.");
        }
        boolean direct = members.size() == 2 && title == null;
        ThreadId thread = new ThreadId(
                direct
                        ? "d" + Digests.key(salt, members.get(0), members.get(1))
                        : "g" + Digests.key(salt, self, ++groupsMade));
        Map<UserId, Charter.Seat> seats = new LinkedHashMap<>();
        Charter.Seat seat = seating.seatAfter(0);
        members.forEach(member -> seats.put(member, seat));
        Charter first = new Charter(thread, 1, direct, title, null, caller, seat.joinedAt(), seats);
        return fences.guard(members, () -> seating.create(caller, first))
                .thenCompose(charter -> dispatch.invite(charter, members).thenApply(invited -> View.of(charter)));
    }

    public CompletableFuture<View> read(@Nullable UserId caller, ThreadId thread) {
        return charters.read(thread).thenApply(now -> View.of(now.charter().admit(caller)));
    }

    /** A title is text that the other member sees, so a block forbids it as it does a message. */
    public CompletableFuture<View> rename(@Nullable UserId caller, ThreadId thread, Naming naming) {
        return charters.change(
                        thread,
                        now -> contact.checkNotBlocked(caller, now.charter().admit(caller))
                                .thenApply(allowed -> now.charter()
                                        .named(
                                                changed(
                                                        naming.title(),
                                                        now.charter().title()),
                                                changed(
                                                        naming.avatar(),
                                                        now.charter().avatar()))))
                .thenApply(change -> View.of(change.after()));
    }

    public CompletableFuture<Void> add(@Nullable UserId caller, ThreadId thread, UserId user) {
        return fences.guard(
                        List.of(user),
                        () -> charters.read(thread)
                                .thenCompose(now -> seating.add(
                                        caller,
                                        now.charter().admit(caller),
                                        List.of(user),
                                        charter -> checkGroup(charter.admit(caller)))))
                .thenCompose(change -> {
                    Charter after = change.after();
                    if (dispatch.hasChannel(change.before()) || !dispatch.hasChannel(after)) {
                        return dispatch.invite(after, Set.of(user));
                    }
                    // It has just become large, and a new connection looks for those only among its active threads.
                    return loop.on(indexer.moved(after, 0))
                            .thenCompose(active ->
                                    dispatch.invite(after, after.members().keySet()));
                });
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
                .thenCompose(change -> change.before().members().containsKey(user)
                        ? indexer.left(user, change.before().seatOf(user), change.after())
                        : Futures.done());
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
                        .readPositions(user, List.of(thread))
                        .thenApply(read ->
                                new SeatPatch(change.after().seatOf(user).muted(), read.get(thread))));
    }

    private static void checkGroup(Charter charter) {
        if (charter.direct()) {
            throw new Refusal(Refusal.Code.CONFLICT, "A direct thread keeps its two members. Make a group instead.");
        }
    }

    private static @Nullable String changed(@Nullable String wanted, @Nullable String before) {
        return wanted == null ? before : wanted.isEmpty() ? null : wanted;
    }
}

package dev.muster.core.threads;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.Fences;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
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

/** Makes threads, and changes who is in them. A null caller is the service role. */
@LoopConfined
public final class ThreadEditor {
    private static final int MAX_TITLE = 256;
    private static final int MAX_AVATAR = 2_048;

    @SchemaName(value = "ThreadRequest", alias = "GroupsOpening")
    public record CreateRequest(
            List<UserId> members, @Nullable String title) {
        public CreateRequest {
            Json.requiredList(members, "members");
            Ids.checkText("title", title, MAX_TITLE);
        }
    }

    /** A null field stays as it is, and an empty one is removed. */
    @SchemaName(value = "ThreadPatch", alias = "GroupsNaming")
    public record RenameRequest(
            @Nullable String title, @Nullable String avatar) {
        public RenameRequest {
            Ids.checkText("title", title, MAX_TITLE);
            Ids.checkText("avatar", avatar, MAX_AVATAR);
        }
    }

    /** A null field stays as it is. */
    @SchemaName(value = "MemberPatch", alias = "GroupsSeatPatch")
    public record MemberPatch(
            @Nullable Boolean muted, @Nullable Long readSeq) {
        public MemberPatch {
            if (readSeq != null && readSeq < 0) {
                throw Refusal.badInput("readSeq must not be negative.");
            }
        }
    }

    @SchemaName(value = "Thread", alias = "GroupsView")
    public record ThreadView(
            ThreadId thread,
            boolean direct,
            @Nullable String title,
            @Nullable String avatar,
            List<UserId> members,
            @Nullable UserId creator,
            Instant createdAt) {
        static ThreadView of(ThreadInfo info) {
            return new ThreadView(
                    info.thread(),
                    info.direct(),
                    info.title(),
                    info.avatar(),
                    info.members().keySet().stream().sorted().toList(),
                    info.creator(),
                    info.createdAt());
        }
    }

    private final ThreadRepository repository;
    private final MemberAdmission admission;
    private final ContactRules contact;
    private final InboxIndexer indexer;
    private final MessageRouter router;
    private final Fences fences;
    private final NodeId self;
    private final Loop loop;
    private final String salt;
    private long groupsMade;

    ThreadEditor(
            ThreadRepository repository,
            MemberAdmission admission,
            ContactRules contact,
            InboxIndexer indexer,
            MessageRouter router,
            Fences fences,
            NodeId self,
            Loop loop,
            String salt) {
        this.repository = repository;
        this.admission = admission;
        this.contact = contact;
        this.indexer = indexer;
        this.router = router;
        this.fences = fences;
        this.self = self;
        this.loop = loop;
        this.salt = salt;
    }

    /** A direct thread's id comes from its two members, so two nodes that open it at once open the same one. */
    public CompletableFuture<ThreadView> open(@Nullable UserId caller, CreateRequest create) {
        List<UserId> members = create.members().stream().distinct().sorted().toList();
        String title = changed(create.title(), null);
        admission.checkRoom(members.size());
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
        Map<UserId, ThreadInfo.ThreadMember> memberships = new LinkedHashMap<>();
        ThreadInfo.ThreadMember member = admission.memberAfter(0);
        members.forEach(user -> memberships.put(user, member));
        ThreadInfo first = new ThreadInfo(thread, 1, direct, title, null, caller, member.joinedAt(), memberships);
        return fences.guard(members, () -> admission.create(caller, first)).thenCompose(info -> {
            if (info.equals(first)) {
                router.tell(members, new ThreadNotice(thread, ThreadNotice.Change.ADDED, null));
            }
            return router.invite(info, members).thenApply(invited -> ThreadView.of(info));
        });
    }

    public CompletableFuture<ThreadView> read(@Nullable UserId caller, ThreadId thread) {
        return repository.read(thread).thenApply(now -> ThreadView.of(now.info().checkMember(caller)));
    }

    /** A title is text that the other member sees, so a block forbids it as it does a message. */
    public CompletableFuture<ThreadView> rename(@Nullable UserId caller, ThreadId thread, RenameRequest rename) {
        return repository
                .change(
                        thread,
                        now -> contact.checkNotBlocked(caller, now.info().checkMember(caller))
                                .thenApply(allowed -> now.info()
                                        .named(
                                                changed(
                                                        rename.title(),
                                                        now.info().title()),
                                                changed(
                                                        rename.avatar(),
                                                        now.info().avatar()))))
                .thenApply(change -> ThreadView.of(change.after()));
    }

    public CompletableFuture<Void> add(@Nullable UserId caller, ThreadId thread, UserId user) {
        return fences.guard(
                        List.of(user),
                        () -> repository
                                .read(thread)
                                .thenCompose(now -> admission.add(
                                        caller,
                                        now.info().checkMember(caller),
                                        List.of(user),
                                        info -> checkGroup(info.checkMember(caller)))))
                .thenCompose(change -> {
                    ThreadInfo after = change.after();
                    if (!change.before().members().containsKey(user)) {
                        router.tell(Set.of(user), new ThreadNotice(thread, ThreadNotice.Change.ADDED, null));
                    }
                    if (router.hasChannel(change.before()) || !router.hasChannel(after)) {
                        return router.invite(after, Set.of(user));
                    }
                    // The group has just become large. A new connection looks for large groups only among its user's
                    // active threads, so make it active for all.
                    return loop.on(indexer.moved(after, 0))
                            .thenCompose(active ->
                                    router.invite(after, after.members().keySet()));
                });
    }

    public CompletableFuture<Void> remove(@Nullable UserId caller, ThreadId thread, UserId user) {
        return repository
                .change(thread, now -> {
                    ThreadInfo info = now.info().checkMember(caller);
                    checkGroup(info);
                    if (caller != null && !caller.equals(user) && !caller.equals(info.creator())) {
                        throw new Refusal(
                                Refusal.Code.FORBIDDEN, "Only a group's creator, or the service, removes others.");
                    }
                    return completedFuture(info.without(user));
                })
                .thenCompose(change -> {
                    if (!change.before().members().containsKey(user)) {
                        return Futures.done();
                    }
                    router.tell(Set.of(user), new ThreadNotice(thread, ThreadNotice.Change.REMOVED, null));
                    return indexer.left(user, change.before().member(user), change.after());
                });
    }

    /** A read position never moves back, nor past the last message. */
    public CompletableFuture<MemberPatch> patchMember(ThreadId thread, UserId user, MemberPatch patch) {
        return fences.guard(
                        List.of(user),
                        () -> repository.change(thread, now -> {
                            ThreadInfo.ThreadMember member = now.info().member(user);
                            long read = Math.min(now.head().seq(), requireNonNullElse(patch.readSeq(), 0L));
                            return repository
                                    .store()
                                    .markRead(user, thread, member, Math.max(read, member.joinedAfter()))
                                    .thenApply(marked -> now.info()
                                            .with(
                                                    user,
                                                    new ThreadInfo.ThreadMember(
                                                            member.joinedAt(),
                                                            member.joinedAfter(),
                                                            requireNonNullElse(patch.muted(), member.muted()))));
                        }))
                .thenCompose(change -> repository
                        .store()
                        .readPositions(user, List.of(thread))
                        .thenApply(read ->
                                new MemberPatch(change.after().member(user).muted(), read.get(thread))));
    }

    private static void checkGroup(ThreadInfo info) {
        if (info.direct()) {
            throw new Refusal(Refusal.Code.CONFLICT, "A direct thread keeps its two members. Make a group instead.");
        }
    }

    private static @Nullable String changed(@Nullable String wanted, @Nullable String before) {
        return wanted == null ? before : wanted.isEmpty() ? null : wanted;
    }
}

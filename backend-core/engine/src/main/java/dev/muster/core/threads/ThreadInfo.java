package dev.muster.core.threads;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A thread's title, avatar and members. It is always replaced whole, and each replacement has the next version.
 *
 * @param creator null if the service made it, or its creator has been erased
 */
public record ThreadInfo(
        ThreadId thread,
        long version,
        boolean direct,
        @Nullable String title,
        @Nullable String avatar,
        @Nullable UserId creator,
        Instant createdAt,
        Map<UserId, ThreadMember> members) {
    /**
     * One membership. {@code joinedAfter} is the last message before the user joined: only later ones can be unread.
     */
    public record ThreadMember(Instant joinedAt, long joinedAfter, boolean muted) {}

    ThreadMember member(UserId user) {
        ThreadMember member = members.get(user);
        if (member == null) {
            throw new Refusal(Refusal.Code.FORBIDDEN, "This is only for the thread's members.");
        }
        return member;
    }

    /** Refuses a caller who is not a member. Null stands for the service role, which may do what any member may. */
    ThreadInfo checkMember(@Nullable UserId caller) {
        if (caller != null) {
            member(caller);
        }
        return this;
    }

    /** The other member of a direct thread, unless they have been erased. Nobody in a group. */
    Optional<UserId> partnerOf(UserId user) {
        return direct
                ? members.keySet().stream()
                        .filter(member -> !member.equals(user))
                        .findFirst()
                : Optional.empty();
    }

    ThreadInfo with(UserId user, ThreadMember member) {
        return withMembers(all -> all.put(user, member));
    }

    /** The same, with these members having joined after this message. */
    public ThreadInfo joinedAfter(long seq, Set<UserId> newcomers) {
        return withMembers(all -> newcomers.forEach(user -> all.put(
                user,
                new ThreadMember(member(user).joinedAt(), seq, member(user).muted()))));
    }

    ThreadInfo without(UserId user) {
        return withMembers(all -> all.remove(user));
    }

    ThreadInfo withoutTraceOf(UserId user) {
        return new ThreadInfo(
                        thread,
                        version,
                        direct,
                        title,
                        avatar,
                        user.equals(creator) ? null : creator,
                        createdAt,
                        members)
                .without(user);
    }

    ThreadInfo named(@Nullable String newTitle, @Nullable String newAvatar) {
        return new ThreadInfo(thread, version, direct, newTitle, newAvatar, creator, createdAt, members);
    }

    ThreadInfo next() {
        return new ThreadInfo(thread, version + 1, direct, title, avatar, creator, createdAt, members);
    }

    private ThreadInfo withMembers(Consumer<Map<UserId, ThreadMember>> change) {
        Map<UserId, ThreadMember> changed = new LinkedHashMap<>(members);
        change.accept(changed);
        return new ThreadInfo(thread, version, direct, title, avatar, creator, createdAt, changed);
    }
}

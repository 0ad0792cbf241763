package dev.muster.core.threads;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a thread's members share, and who they are. It is replaced whole, and each replacement has the next version.
 *
 * @param creator null if the service made it, or its creator has been erased
 */
public record Charter(
        ThreadId thread,
        long version,
        boolean direct,
        @Nullable String title,
        @Nullable String avatar,
        @Nullable UserId creator,
        Instant createdAt,
        Map<UserId, Seat> members) {
    /** One member's place. {@code joinedAfter} is the last message before they came, which is not unread. */
    public record Seat(Instant joinedAt, long joinedAfter, boolean muted) {}

    Seat seatOf(UserId user) {
        Seat seat = members.get(user);
        if (seat == null) {
            throw new Refusal(Refusal.Code.FORBIDDEN, "This is only for the thread's members.");
        }
        return seat;
    }

    /** Null stands for the service, which may do what any member may. */
    Charter admit(@Nullable UserId caller) {
        if (caller != null) {
            seatOf(caller);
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

    Charter with(UserId user, Seat seat) {
        return withMembers(all -> all.put(user, seat));
    }

    Charter without(UserId user) {
        return withMembers(all -> all.remove(user));
    }

    Charter withoutTraceOf(UserId user) {
        return new Charter(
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

    Charter named(@Nullable String newTitle, @Nullable String newAvatar) {
        return new Charter(thread, version, direct, newTitle, newAvatar, creator, createdAt, members);
    }

    Charter next() {
        return new Charter(thread, version + 1, direct, title, avatar, creator, createdAt, members);
    }

    private Charter withMembers(Consumer<Map<UserId, Seat>> change) {
        Map<UserId, Seat> changed = new LinkedHashMap<>(members);
        change.accept(changed);
        return new Charter(thread, version, direct, title, avatar, creator, createdAt, changed);
    }
}

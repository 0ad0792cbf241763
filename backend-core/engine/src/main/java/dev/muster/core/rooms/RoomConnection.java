package dev.muster.core.rooms;

import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.UserId;
import dev.muster.core.people.People;
import dev.muster.core.people.Profile;
import dev.muster.core.people.Relations;
import dev.muster.core.people.WatchedCache;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection in one room: its state, and what it was last told. It outlives the socket for as long as the lease does. */
@LoopConfined
final class RoomConnection {
    final UserId user;

    private final BooleanSupplier holdsLease;
    private final WatchedCache<Profile>.Handle profile;
    private final WatchedCache<Relations>.Handle relations;
    private @Nullable Consumer<RoomUpdate> push;
    private MemberState state = MemberState.EMPTY;
    private long changedMicros;
    private @Nullable RoomMembers shown;

    /** The last members that it was given. They differ from those of {@link #shown} while the room is too large to list. */
    private List<RoomMember> listed = List.of();

    RoomConnection(
            UserId user,
            BooleanSupplier holdsLease,
            Consumer<RoomUpdate> push,
            People people,
            Runnable onProfile,
            Runnable onRelations) {
        this.user = user;
        this.holdsLease = holdsLease;
        this.push = push;
        profile = people.profiles().hold(user, onProfile);
        relations = people.relations().hold(user, onRelations);
    }

    /** After a freeze of its node, a connection whose lease has run out is kept for a moment, in case it answers. */
    boolean isInDoubt() {
        return !holdsLease.getAsBoolean();
    }

    void setState(MemberState next, long nowMicros) {
        state = next;
        changedMicros = Math.max(changedMicros + 1, nowMicros);
    }

    /** Empty while the user's profile is being read. A user whose profile cannot be read is hidden. */
    Optional<Announcement.Member> asMember() {
        Profile known = profile.value();
        return profile.isLoading()
                ? Optional.empty()
                : Optional.of(
                        new Announcement.Member(user, state.json(), changedMicros, known == null || known.invisible()));
    }

    /** Sends whatever differs from what it was last told. Privacy is applied here, at the last moment. True if it sent anything. */
    boolean show(RoomSnapshot room) {
        Consumer<RoomUpdate> socket = push;
        Relations known = relations.value();
        if (socket == null || !room.has(user) || (known == null && (shown == null || shown.truncated() != null))) {
            return false;
        }
        // Without the blocks nothing new may be shown, but those who have gone can be taken away.
        RoomMembers now = known == null ? room.stillThere(listed) : room.seenBy(user, known.blocked());
        RoomUpdate update = room.update(listed, now, shown == null || shown.truncated() != null);
        boolean isNews = shown == null
                || shown.count() != now.count()
                || !update.members().isEmpty()
                || !update.left().isEmpty();
        shown = now;
        listed = now.truncated() == null ? now.members() : listed;
        if (isNews) {
            socket.accept(update);
        }
        return isNews;
    }

    boolean hasBeenShown() {
        return shown != null || push == null;
    }

    void socketClosed() {
        push = null;
        listed = List.of();
        relations.release();
    }

    void close() {
        socketClosed();
        profile.release();
    }
}

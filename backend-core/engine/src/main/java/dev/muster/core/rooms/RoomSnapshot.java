package dev.muster.core.rooms;

import dev.muster.core.model.RoomName;
import dev.muster.core.model.UserId;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A room at one moment. Most members see the same and were last told the same, so they share one view and one update. */
final class RoomSnapshot {
    private final RoomName room;
    private final Map<UserId, RoomMember> all;
    private final RoomMembers usual;

    /** The updates that lead to {@link #usual}, by the very list that each follows. */
    private final IdentityHashMap<List<RoomMember>, RoomUpdate> updates = new IdentityHashMap<>(2);

    RoomSnapshot(RoomName room, Map<UserId, RoomMember> all) {
        this.room = room;
        this.all = all;
        usual = where(member -> member.hidden() == null);
    }

    boolean has(UserId user) {
        return all.containsKey(user);
    }

    int size() {
        return all.size();
    }

    boolean isTruncated() {
        return usual.truncated() != null;
    }

    /** With no privacy. */
    RoomMembers whole() {
        return where(any -> true);
    }

    /** A hidden member sees themself. */
    RoomMembers seenBy(UserId viewer, Set<UserId> blocked) {
        long unseen =
                blocked.isEmpty() ? 0 : blocked.stream().filter(this::isVisible).count();
        int extra = isVisible(viewer) ? 0 : 1;
        if (unseen == 0 && extra == 0) {
            return usual;
        }
        int count = usual.count() - (int) unseen + extra;
        // A host with too many members to list sends no states, so a block cannot bring a room back under the limit.
        return isTruncated()
                ? RoomMembers.counted(count)
                : where(member ->
                        member.user().equals(viewer) || (member.hidden() == null && !blocked.contains(member.user())));
    }

    RoomMembers stillThere(List<RoomMember> members) {
        return RoomMembers.of(members.stream()
                .filter(member -> member.hidden() == null ? isVisible(member.user()) : has(member.user()))
                .toList());
    }

    @SuppressWarnings(
            "ReferenceEquality") // It asks whether the view is the shared one, which equals would only do slowly.
    RoomUpdate update(List<RoomMember> listed, RoomMembers now, boolean whole) {
        return now == usual && !whole
                ? updates.computeIfAbsent(listed, same -> RoomUpdate.between(room, listed, now, false))
                : RoomUpdate.between(room, listed, now, whole);
    }

    private boolean isVisible(UserId user) {
        RoomMember member = all.get(user);
        return member != null && member.hidden() == null;
    }

    private RoomMembers where(Predicate<RoomMember> test) {
        return RoomMembers.of(all.values().stream().filter(test).toList());
    }
}

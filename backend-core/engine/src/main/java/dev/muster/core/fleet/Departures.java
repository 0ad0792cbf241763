package dev.muster.core.fleet;

import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.NodeId;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Follows the member list, and tells a node that may have ended halfway through a change from one that left cleanly. */
@LoopConfined
final class Departures {
    private record Known(Member member, boolean leavesCleanly) {}

    private final Map<NodeId, Known> living = new HashMap<>();

    /**
     * True if a node has gone that may not have published all that it changed.
     *
     * @param trusted whether silence in this list means anything; if not, the judgement waits
     */
    boolean anyUnclean(MemberList memberList, boolean trusted) {
        memberList.members().stream()
                .filter(member -> member.isAliveAt(memberList.at()))
                .forEach(member -> living.put(
                        member.id(), new Known(member, memberList.has(member.id(), Capability.CLEAN_LEAVE))));
        Set<NodeId> alive = Set.copyOf(memberList.living());
        living.values()
                .removeIf(known -> !alive.contains(known.member().id())
                        && known.leavesCleanly()
                        && hasLeft(known.member(), memberList, trusted));
        return trusted && living.keySet().retainAll(alive);
    }

    /** A node that is forgotten before it could have counted as dead must have said goodbye. */
    private static boolean hasLeft(Member was, MemberList memberList, boolean trusted) {
        return memberList.member(was.id()).map(Member::left).orElse(trusted && was.isAliveAt(memberList.at()));
    }
}

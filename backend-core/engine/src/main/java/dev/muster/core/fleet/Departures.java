package dev.muster.core.fleet;

import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.NodeId;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Follows the member list, and tells a node that may have ended halfway through a change from one that left cleanly. */
@LoopConfined
final class Departures {
    private record Known(Member member, boolean leavesCleanly) {}

    /** Those that were alive, are not now, and have yet to be judged. */
    private final Map<NodeId, Known> gone = new HashMap<>();

    private MemberList before = MemberList.empty(Instant.EPOCH);

    /**
     * True if a node has gone that may not have published all that it changed.
     *
     * @param trusted whether silence in this list means anything; if not, the judgement waits
     */
    boolean anyUnclean(MemberList memberList, boolean trusted) {
        Stream.concat(before.forgottenBy(memberList).stream(), memberList.suspects().stream())
                .map(Member::id)
                .filter(before::isAlive)
                .forEach(node -> gone.put(
                        node, new Known(before.member(node).orElseThrow(), before.has(node, Capability.CLEAN_LEAVE))));
        before = memberList;
        gone.values()
                .removeIf(known -> memberList.isAlive(known.member().id())
                        || (known.leavesCleanly() && hasLeft(known.member(), memberList, trusted)));
        boolean any = trusted && !gone.isEmpty();
        if (any) {
            gone.clear();
        }
        return any;
    }

    /** A node that is forgotten before it could have counted as dead must have said goodbye. */
    private static boolean hasLeft(Member was, MemberList memberList, boolean trusted) {
        return memberList.member(was.id()).map(Member::left).orElse(trusted && was.isAliveAt(memberList.at()));
    }
}

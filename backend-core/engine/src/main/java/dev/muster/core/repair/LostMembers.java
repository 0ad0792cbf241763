package dev.muster.core.repair;

import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.NodeId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Nodes that the registry does not list, but that may have left something behind: it lost data, or it had forgotten them
 * and was away when they came back. They are reaped as if they were still listed, unless they beat again.
 */
@LoopConfined
final class LostMembers {
    /** Counted in beats, and not in time, so that an outage does not use it up. */
    private static final int REMEMBERED_FOR = 120;

    private record Listing(Member member, long call) {}

    private final Map<NodeId, Listing> recent = new LinkedHashMap<>();
    private final Map<NodeId, Member> missing = new LinkedHashMap<>();
    private final Set<NodeId> reapedBefore = new HashSet<>();
    private long calls;

    /** Returns the member list with the lost members added. */
    MemberList complete(MemberList memberList) {
        calls++;
        for (Member member : memberList.members()) {
            missing.remove(member.id());
            reapedBefore.remove(member.id());
        }
        List<Member> all = Stream.concat(memberList.members().stream(), missing.values().stream())
                .toList();
        all.forEach(member -> recent.put(member.id(), new Listing(member, calls)));
        recent.values().removeIf(listing -> calls - listing.call() > REMEMBERED_FOR);
        return new MemberList(memberList.at(), all, memberList.capabilities(), memberList.datacenters());
    }

    void heardOf(Member member) {
        recent.putIfAbsent(member.id(), new Listing(member, calls));
    }

    void suspectRecentOnes() {
        recent.forEach((node, listing) -> missing.put(node, listing.member()));
    }

    void suspectAgain(Member forgotten) {
        missing.putIfAbsent(forgotten.id(), forgotten);
        reapedBefore.add(forgotten.id());
    }

    /** False if this was only a second look at a node that had been reaped already. */
    boolean reaped(NodeId node) {
        missing.remove(node);
        return !reapedBefore.remove(node);
    }
}

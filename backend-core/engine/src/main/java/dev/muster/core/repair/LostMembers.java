package dev.muster.core.repair;

import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.NodeId;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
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

    /** Those that were lately listed or heard of, and are not in the last list. */
    private final Map<NodeId, Listing> recent = new LinkedHashMap<>();

    private final Map<NodeId, Member> missing = new LinkedHashMap<>();
    private final Set<NodeId> reapedBefore = new HashSet<>();
    private MemberList last = MemberList.empty(Instant.EPOCH);
    private long calls;

    /** Returns the members that may need reaping: the list's suspects, and the lost ones. */
    List<Member> candidatesIn(MemberList memberList) {
        calls++;
        Predicate<NodeId> isListed = node -> memberList.member(node).isPresent();
        missing.keySet().removeIf(isListed);
        reapedBefore.removeIf(isListed);
        Stream.concat(last.forgottenBy(memberList).stream(), missing.values().stream())
                .forEach(member -> recent.put(member.id(), new Listing(member, calls)));
        recent.values()
                .removeIf(listing -> calls - listing.call() > REMEMBERED_FOR
                        || isListed.test(listing.member().id()));
        last = memberList;
        return Stream.concat(memberList.suspects().stream(), missing.values().stream())
                .toList();
    }

    void heardOf(Member member) {
        recent.putIfAbsent(member.id(), new Listing(member, calls));
    }

    void suspectRecentOnes() {
        recent.forEach((node, listing) -> missing.put(node, listing.member()));
        last.members().forEach(member -> missing.put(member.id(), member));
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

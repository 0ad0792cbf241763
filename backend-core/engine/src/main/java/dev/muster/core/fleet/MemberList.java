package dev.muster.core.fleet;

import dev.muster.core.model.NodeId;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The registry's members at one moment of the store's clock.
 *
 * @param capabilities those of each member that lists any
 * @param datacenters the durable store's datacenter, for each member that lists one
 */
public record MemberList(
        Instant at, List<Member> members, Map<NodeId, Set<Capability>> capabilities, Map<NodeId, String> datacenters) {
    /**
     * Whether every living node has it. It can become false again, when an older node starts or comes back from a
     * pause.
     */
    public boolean allHave(Capability capability) {
        return members.stream().filter(member -> member.isAliveAt(at)).allMatch(member -> has(member.id(), capability));
    }

    public boolean has(NodeId node, Capability capability) {
        return capabilities.getOrDefault(node, Set.of()).contains(capability);
    }

    /** The datacenters that the living nodes use. A node that lists none adds the empty string. */
    public Set<String> datacentersInUse() {
        return living().stream().map(node -> datacenters.getOrDefault(node, "")).collect(Collectors.toSet());
    }

    public Optional<Member> member(NodeId node) {
        return members.stream().filter(member -> member.id().equals(node)).findFirst();
    }

    public boolean isAlive(NodeId node) {
        return member(node).filter(member -> member.isAliveAt(at)).isPresent();
    }

    /** The living nodes, in an order that every node agrees on. */
    public List<NodeId> living() {
        return members.stream()
                .filter(member -> member.isAliveAt(at))
                .map(Member::id)
                .sorted(Comparator.comparing(NodeId::toString))
                .toList();
    }
}

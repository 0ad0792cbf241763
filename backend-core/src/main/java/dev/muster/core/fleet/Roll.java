package dev.muster.core.fleet;

import dev.muster.core.model.NodeId;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The registry's members at one moment of the store's clock. */
public record Roll(Instant at, List<Member> members) {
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

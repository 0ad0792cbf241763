package dev.muster.core.fleet;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.NodeId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The registry's members at one moment of the store's clock. In a {@linkplain #isLarge large fleet}, a beat learns the last
 * beats only of those that are late. Each of the others is then given the earliest last beat that it can have.
 */
public final class MemberList {
    /** Up to this many nodes, each can afford to read every other's entry with each beat, and a console every report. */
    public static final int SMALL_FLEET = 8;

    private final Instant at;
    private final Roll roll;
    private final Map<NodeId, Member> exact;
    private final List<Member> suspects;
    private final List<NodeId> living;

    /** {@code exact} are those of the roll whose last beat is known. */
    public MemberList(Instant at, Roll roll, List<Member> exact) {
        this.at = at;
        this.roll = roll;
        this.exact = exact.stream().collect(Collectors.toMap(Member::id, member -> member));
        suspects = exact.stream().filter(member -> member.isSuspectAt(at)).toList();
        List<NodeId> gone = suspects.stream()
                .filter(member -> !member.isAliveAt(at))
                .map(Member::id)
                .toList();
        living = gone.isEmpty()
                ? roll.sorted()
                : roll.sorted().stream()
                        .filter(Predicate.not(Set.copyOf(gone)::contains))
                        .toList();
    }

    /** A list in which every last beat is known. */
    public static MemberList of(Instant at, String version, List<Roll.Entry> entries) {
        return new MemberList(
                at,
                new Roll(version, entries),
                entries.stream().map(Roll.Entry::member).toList());
    }

    public static MemberList empty(Instant at) {
        return of(at, "", List.of());
    }

    public Instant at() {
        return at;
    }

    public Roll roll() {
        return roll;
    }

    /** It is a pass over the whole fleet, so work that comes with every beat uses {@link #suspects}. */
    public List<Member> members() {
        return roll.entries().values().stream().map(this::memberOf).toList();
    }

    /** Those that have left, or are {@linkplain Member#isSuspectAt silent}. */
    public List<Member> suspects() {
        return suspects;
    }

    public boolean isEmpty() {
        return roll.entries().isEmpty();
    }

    /** Whether its nodes beat briefly, and keep their reports apart from the registry. */
    public boolean isLarge() {
        return roll.entries().size() > SMALL_FLEET && allListedHave(Capability.LARGE_FLEET);
    }

    /**
     * Whether every living node has it. It can become false again, when an older node starts or comes back from a
     * pause.
     */
    public boolean allHave(Capability capability) {
        return roll.lacking(capability).stream().noneMatch(this::isAlive);
    }

    /** As {@link #allHave}, counting the nodes that have stopped or died but are still listed. */
    public boolean allListedHave(Capability capability) {
        return roll.lacking(capability).isEmpty();
    }

    public boolean anyListedHas(Capability capability) {
        return roll.lacking(capability).size() < roll.entries().size();
    }

    public boolean has(NodeId node, Capability capability) {
        Roll.Entry entry = roll.entries().get(node);
        return entry != null && entry.capabilities().contains(capability);
    }

    /** The datacenters that the living nodes use. A node that lists none adds the empty string. */
    public Set<String> datacentersInUse() {
        return living.stream().map(this::datacenterOf).collect(Collectors.toSet());
    }

    /** Of a listed node. */
    public String datacenterOf(NodeId node) {
        return requireNonNull(roll.entries().get(node)).datacenter();
    }

    public Optional<Member> member(NodeId node) {
        return Optional.ofNullable(roll.entries().get(node)).map(this::memberOf);
    }

    public boolean isAlive(NodeId node) {
        Member known = exact.get(node);
        return known == null ? roll.entries().containsKey(node) : known.isAliveAt(at);
    }

    /** The living nodes, in an order that every node agrees on. */
    public List<NodeId> living() {
        return living;
    }

    /** Those of its members that a later list does not have. */
    public List<Member> forgottenBy(MemberList later) {
        return roll.missingFrom(later.roll).map(this::memberOf).toList();
    }

    private Member memberOf(Roll.Entry entry) {
        Member listed = entry.member();
        Member known = exact.get(listed.id());
        return known != null
                ? known
                : new Member(
                        listed.id(), at.minus(listed.lateAfter()), listed.fleetLease(), listed.presenceLease(), false);
    }
}

package dev.muster.core.fleet;

import dev.muster.core.model.NodeId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Who is listed in the registry, apart from when each last beat. It changes only when a node joins or is forgotten, so the
 * member lists of many beats share one.
 */
public final class Roll {
    private static final Comparator<NodeId> AGREED_ORDER = Comparator.comparing(NodeId::toString);

    /** {@code datacenter} is the durable store's, and empty for a node that lists none. */
    public record Entry(Member member, Set<Capability> capabilities, String datacenter) {}

    private final String version;
    private final Map<NodeId, Entry> entries;
    private final List<NodeId> sorted;

    /** The version from which it was made by {@link #after}, and who went on the way; empty if it was read whole. */
    private final String madeFrom;

    private final List<NodeId> gone;

    /** Found when first asked for, since a node asks with every beat and the answer is nearly always nobody. */
    private final Map<Capability, List<NodeId>> lacking = new ConcurrentHashMap<>();

    /** {@code version} is the store's name for this state of the roll, and empty if it has none. */
    public Roll(String version, List<Entry> listed) {
        this(
                version,
                byNode(listed),
                listed.stream()
                        .map(entry -> entry.member().id())
                        .sorted(AGREED_ORDER)
                        .toList(),
                "",
                List.of());
    }

    private Roll(String version, Map<NodeId, Entry> entries, List<NodeId> sorted, String madeFrom, List<NodeId> gone) {
        this.madeFrom = madeFrom;
        this.gone = gone;
        this.version = version;
        this.entries = entries;
        this.sorted = sorted;
    }

    public String version() {
        return version;
    }

    /** The roll after some changes. An empty value stands for a node that has been forgotten. */
    public Roll after(Map<NodeId, Optional<Entry>> changes, String nextVersion) {
        Map<NodeId, Entry> next = new LinkedHashMap<>(entries);
        List<NodeId> removed = new ArrayList<>();
        List<NodeId> order = new ArrayList<>(sorted);
        changes.forEach((node, entry) -> {
            int place = Collections.binarySearch(order, node, AGREED_ORDER);
            if (entry.isPresent() && next.put(node, entry.get()) == null) {
                order.add(-place - 1, node);
            } else if (entry.isEmpty() && next.remove(node) != null) {
                order.remove(place);
                removed.add(node);
            }
        });
        return new Roll(nextVersion, next, Collections.unmodifiableList(order), version, removed);
    }

    /** Those that a later roll does not have. */
    Stream<Entry> missingFrom(Roll later) {
        if (equals(later)) {
            return Stream.empty();
        }
        return !version.isEmpty() && version.equals(later.madeFrom)
                ? later.gone.stream().flatMap(node -> Stream.ofNullable(entries.get(node)))
                : entries.values().stream()
                        .filter(entry ->
                                !later.entries.containsKey(entry.member().id()));
    }

    Map<NodeId, Entry> entries() {
        return entries;
    }

    /** In an order that every node agrees on. */
    List<NodeId> sorted() {
        return sorted;
    }

    List<NodeId> lacking(Capability capability) {
        return lacking.computeIfAbsent(
                capability,
                first -> entries.values().stream()
                        .filter(entry -> !entry.capabilities().contains(capability))
                        .map(entry -> entry.member().id())
                        .toList());
    }

    private static Map<NodeId, Entry> byNode(List<Entry> listed) {
        Map<NodeId, Entry> entries = new LinkedHashMap<>();
        listed.forEach(entry -> entries.put(entry.member().id(), entry));
        return entries;
    }
}

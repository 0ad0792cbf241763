package dev.muster.core.store.redis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.fleet.RosterId;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import dev.muster.core.ops.KeyFamilies;
import dev.muster.core.riders.RiderLane;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates what a server's memory is spent on. It takes one page of {@code SCAN}, which walks a hash table and so meets keys in
 * no useful order, and asks for the size of each. The registry, the rosters and the riders' lanes are a few large keys, which a
 * sample would miss or multiply, so those are measured by name.
 */
record KeySampler(Keys keys, ServerLinks<StatefulRedisConnection<String, String>> links, Topology.Server server) {
    private static final int SAMPLE = 500;
    private static final String FOREIGN = "(not Muster's)";

    /** One key, which stands for {@code weight} of them. {@code bytes} is null if the server would not say. */
    private record Measured(
            String family,
            double weight,
            @Nullable Long bytes,
            @Nullable String problem) {}

    CompletableFuture<KeyFamilies> sample(List<NodeId> nodes) {
        Set<String> named = largeKeys(nodes);
        return links.send(server, link -> link.async().dbsize())
                .thenCompose(total -> links.send(server, link -> link.async().scan(ScanArgs.Builder.limit(SAMPLE)))
                        .thenCompose(page -> {
                            double weight = Math.max(
                                    1,
                                    (double) total / Math.max(1, page.getKeys().size()));
                            return Futures.each(
                                    Stream.concat(named.stream(), page.getKeys().stream())
                                            .distinct()
                                            .toList(),
                                    key -> measure(key, named.contains(key) ? 1 : weight, named.contains(key)));
                        })
                        .thenApply(measured -> estimate(
                                total,
                                measured.stream().flatMap(Optional::stream).toList())));
    }

    private Set<String> largeKeys(List<NodeId> nodes) {
        Stream<String> rosters = nodes.stream()
                .flatMap(node -> RosterId.allOf(node).stream())
                .flatMap(roster -> Stream.of("connections", "watches").map(name -> keys.roster(roster, name)));
        Stream<String> lanes =
                IntStream.range(0, RiderLane.COUNT).boxed().flatMap(lane -> keys.lane(lane).all().stream());
        return Stream.of(keys.registry().stream(), rosters, lanes)
                .flatMap(names -> names)
                .filter(key -> server.slots().get(Keys.slot(key)))
                .collect(Collectors.toSet());
    }

    /** Empty for a key that does not exist. Without its size, only a key that was met in the scan is known to. */
    private CompletableFuture<Optional<Measured>> measure(String key, double weight, boolean byName) {
        String family = keys.family(key).orElse(FOREIGN);
        return links.send(server, link -> link.async().memoryUsage(key))
                .handle((bytes, failure) -> failure == null
                        ? Optional.ofNullable(bytes).map(size -> new Measured(family, weight, size, null))
                        : Optional.of(new Measured(family, weight, null, Futures.message(failure)))
                                .filter(any -> !byName));
    }

    private KeyFamilies estimate(long total, List<Measured> sample) {
        List<KeyFamilies.Family> families = sample.stream()
                .collect(Collectors.groupingBy(Measured::family, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(family -> family(family.getKey(), family.getValue()))
                .sorted(Comparator.comparingLong(family -> -requireNonNullElse(family.bytes(), family.keys())))
                .toList();
        String problem = sample.stream()
                .flatMap(key -> Stream.ofNullable(key.problem()))
                .findFirst()
                .orElse(null);
        return new KeyFamilies(server.address(), total, sample.size(), families, problem);
    }

    private static KeyFamilies.Family family(String name, List<Measured> sample) {
        boolean sized = sample.stream().allMatch(key -> key.bytes() != null);
        return new KeyFamilies.Family(
                name,
                sample.size(),
                Math.round(sample.stream().mapToDouble(Measured::weight).sum()),
                sized
                        ? Math.round(sample.stream()
                                .mapToDouble(key -> key.weight() * requireNonNull(key.bytes()))
                                .sum())
                        : null);
    }
}

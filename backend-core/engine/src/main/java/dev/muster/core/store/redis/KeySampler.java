package dev.muster.core.store.redis;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.loop.Futures;
import dev.muster.core.ops.KeyFamilies;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates what a server's memory is spent on. It takes one page of {@code SCAN}, which walks a hash table and so meets keys in
 * no useful order, and asks for the size of each.
 */
record KeySampler(Keys keys, ServerLinks<StatefulRedisConnection<String, String>> links, Topology.Server server) {
    private static final int SAMPLE = 500;
    private static final String FOREIGN = "(not Muster's)";

    /** {@code bytes} is null if the server would not say. A key that has expired meanwhile has 0. */
    private record Sampled(
            String family, @Nullable Long bytes, @Nullable String problem) {}

    CompletableFuture<KeyFamilies> sample() {
        return links.send(server, link -> link.async().dbsize())
                .thenCompose(total -> links.send(server, link -> link.async().scan(ScanArgs.Builder.limit(SAMPLE)))
                        .thenCompose(page -> Futures.each(page.getKeys(), this::measure))
                        .thenApply(sample -> estimate(total, sample)));
    }

    private CompletableFuture<Sampled> measure(String key) {
        String family = keys.family(key).orElse(FOREIGN);
        return links.send(server, link -> link.async().memoryUsage(key))
                .handle((bytes, failure) -> failure == null
                        ? new Sampled(family, requireNonNullElse(bytes, 0L), null)
                        : new Sampled(family, null, Futures.message(failure)));
    }

    private KeyFamilies estimate(long total, List<Sampled> sample) {
        double scale = Math.max(1, (double) total / Math.max(1, sample.size()));
        List<KeyFamilies.Family> families = sample.stream()
                .collect(Collectors.groupingBy(Sampled::family, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(family -> family(family.getKey(), family.getValue(), scale))
                .sorted(Comparator.comparingLong(family -> -requireNonNullElse(family.bytes(), family.keys())))
                .toList();
        String problem = sample.stream()
                .flatMap(key -> Stream.ofNullable(key.problem()))
                .findFirst()
                .orElse(null);
        return new KeyFamilies(server.address(), total, sample.size(), families, problem);
    }

    private static KeyFamilies.Family family(String name, List<Sampled> sample, double scale) {
        OptionalDouble mean = sample.stream()
                .flatMap(key -> Stream.ofNullable(key.bytes()))
                .mapToLong(Long::longValue)
                .average();
        long count = Math.round(sample.size() * scale);
        return new KeyFamilies.Family(
                name, sample.size(), count, mean.isPresent() ? Math.round(mean.getAsDouble() * count) : null);
    }
}

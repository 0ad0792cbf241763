package dev.muster.core.store.redis;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The answer to {@code INFO}: lines of {@code name:value}, where a value may be a list of {@code name=value}. */
record InfoReply(Map<String, String> values) {
    static InfoReply parse(String text) {
        return new InfoReply(text.lines()
                .map(line -> line.split(":", 2))
                .filter(parts -> parts.length == 2)
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1], (first, second) -> first)));
    }

    @Nullable
    Long number(String name) {
        String value = values.get(name);
        return value == null ? null : Long.valueOf(value);
    }

    Optional<String> part(String name, String part) {
        Matcher found = Pattern.compile("(?:^|,)" + part + "=([^,]*)").matcher(values.getOrDefault(name, ""));
        return found.find() ? Optional.of(found.group(1)) : Optional.empty();
    }

    /** It is new at each start of a server. Empty if the server does not give it. */
    String runId() {
        return values.getOrDefault("run_id", "").strip();
    }

    /** Valkey also gives a {@code redis_version}, for clients that know no other. */
    String version() {
        return values.containsKey("valkey_version")
                ? "Valkey " + values.get("valkey_version")
                : "Redis " + values.get("redis_version");
    }

    /** The policy by which the server drops keys when it is full; null if it has no limit, or drops none. */
    @Nullable
    String eviction() {
        String policy = values.get("maxmemory_policy");
        return Objects.equals(number("maxmemory"), 0L) || "noeviction".equals(policy) ? null : policy;
    }

    /** Whether it refuses writes for want of memory. Replicas' buffers do not count towards the limit. */
    boolean isFull() {
        long limit = requireNonNullElse(number("maxmemory"), 0L);
        long used = requireNonNullElse(number("used_memory"), 0L)
                - requireNonNullElse(number("mem_not_counted_for_evict"), 0L);
        return limit > 0 && eviction() == null && used >= limit;
    }

    /** How far each replica is behind, by its address, as this primary sees it. */
    Map<String, Long> replicaLags() {
        Map<String, Long> lags = new TreeMap<>();
        long offset = requireNonNullElse(number("master_repl_offset"), 0L);
        for (int i = 0; values.containsKey("slave" + i); i++) {
            String name = "slave" + i;
            lags.put(
                    part(name, "ip").orElse("") + ":" + part(name, "port").orElse(""),
                    Math.max(
                            0,
                            offset - part(name, "offset").map(Long::parseLong).orElse(offset)));
        }
        return lags;
    }
}

package dev.muster.core.testing;

import dev.muster.core.local.LocalRedis;
import io.lettuce.core.AclCategory;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Asks real Redis servers which commands they have run. */
public final class RedisCommandStats {
    private static final Pattern CALLS = Pattern.compile("cmdstat_([^:]+):calls=(\\d+)");

    private RedisCommandStats() {}

    public static void reset(LocalRedis redis) {
        redis.primaries().forEach(port -> redis.on(port, RedisCommands::configResetstat));
    }

    /** Returns the number of calls of each command since the last reset, including calls inside scripts. */
    public static Map<String, Long> counts(LocalRedis redis) {
        return redis.primaries().stream()
                .flatMap(port -> CALLS.matcher(redis.on(port, server -> server.info("commandstats")))
                        .results())
                .collect(Collectors.toMap(
                        found -> found.group(1), found -> Long.parseLong(found.group(2)), Long::sum, TreeMap::new));
    }

    /** Returns the commands run since the last reset that write, publish, or run a script that might. */
    public static Set<String> writes(LocalRedis redis) {
        Set<String> writes = new TreeSet<>(Set.of("eval", "evalsha", "publish", "spublish"));
        redis.on(redis.primaries().get(0), server -> server.aclCat(AclCategory.WRITE))
                .forEach(command -> writes.add(command.name().toLowerCase(Locale.ROOT)));
        writes.retainAll(counts(redis).keySet());
        return writes;
    }

    /** Returns each command that ran during a step. They come from the slow log, which truncates long arguments. */
    public static List<List<String>> during(LocalRedis redis, Runnable step) {
        redis.primaries()
                .forEach(port -> redis.on(
                        port,
                        server -> server.configSet(Map.of("slowlog-log-slower-than", "0", "slowlog-max-len", "100000"))
                                + server.slowlogReset()));
        step.run();
        return redis.primaries().stream()
                .flatMap(port -> redis
                        .on(port, server -> {
                            List<Object> log = server.slowlogGet(100_000);
                            server.configSet(Map.of("slowlog-log-slower-than", "10000", "slowlog-max-len", "128"));
                            return log;
                        })
                        .stream())
                .map(entry -> ((List<?>) ((List<?>) entry).get(3))
                        .stream().map(Object::toString).toList())
                .toList();
    }
}

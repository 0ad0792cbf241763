package dev.muster.core.bench;

import dev.muster.core.loop.Futures;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.telemetry.Count;
import java.util.List;

/** Reads nodes' {@code /metrics}. */
final class NodeMetrics {
    private NodeMetrics() {}

    /** Blocks. */
    static long total(List<ApiClient> nodes, Count count) {
        String name = "muster_" + count.word().replace('-', '_') + "_total ";
        return Futures.join(Futures.each(nodes, api -> api.send("GET", "/metrics", null))).stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith(name))
                .mapToLong(line -> Math.round(Double.parseDouble(line.substring(name.length()))))
                .sum();
    }
}

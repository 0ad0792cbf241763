package dev.muster.core.bench;

import dev.muster.core.auth.TokenSigner;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.people.Directory;
import dev.muster.core.sim.ClientSocket;
import dev.muster.core.telemetry.Count;
import java.time.Duration;
import java.util.List;

/** Three nodes to put load on. Its methods block. */
interface BenchFleet {
    List<String> NODES = List.of("bench-1", "bench-2", "bench-3");

    List<ClientSocket.Dialer> dialers();

    TokenSigner signer();

    Directory directory();

    Inspector inspector();

    Operator operator();

    /** Returns a counter's sum over all the nodes, since they started. */
    long total(Count count);

    /** Returns the nodes' CPU time. For nodes in this process, that includes the load generator's. */
    Duration nodesCpu();

    /** Returns the CPU time of Redis, or zero if there is none. */
    Duration redisCpu();
}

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

    /** Over all the nodes, since they started. */
    long total(Count count);

    /** In process, that of the whole process, with the load. */
    Duration nodesCpu();

    /** Zero with no Redis. */
    Duration redisCpu();
}

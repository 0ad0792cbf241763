package dev.muster.core.api;

import dev.muster.core.gateway.Features;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.Author;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.repair.OnlineUsers;
import dev.muster.core.telemetry.Telemetry;
import java.util.List;
import java.util.Optional;

/** The node behind the endpoints. */
public interface ApiBackend {
    Features features();

    OnlineUsers onlineUsers();

    Inspector inspector();

    Operator operator(Author by);

    Telemetry telemetry();

    /** The live store's clock. */
    Clock clock();

    /** Empty from when the node has joined the fleet until it begins to leave. */
    Optional<String> whyClosed();

    /** Empty when the node can take clients. */
    Optional<String> whyUnready();

    /** What is wrong, although the node can serve somebody. Anybody may read it, so it names no server. */
    List<String> problems();
}

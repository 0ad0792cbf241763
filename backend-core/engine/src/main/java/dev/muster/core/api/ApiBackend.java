package dev.muster.core.api;

import dev.muster.core.gateway.Features;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.Author;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.telemetry.Telemetry;
import java.util.Optional;

/** The node behind the endpoints. */
public interface ApiBackend {
    Features features();

    Inspector inspector();

    Operator operator(Author by);

    Telemetry telemetry();

    /** The live store's clock. */
    Clock clock();

    /** False until the node has joined the fleet. */
    boolean hasStarted();

    /** Empty when the node can take clients. */
    Optional<String> whyUnready();
}

package dev.muster.console.data;

import dev.muster.core.drills.Drills;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An open deployment.
 *
 * @param operator takes the reason for the audit log. It is asked for only by the gate, and only to unlock or while unlocked
 * @param doorway null unless the console started the nodes, and clients can reach them
 * @param drills null unless the deployment is the console's own to break
 * @param useToken null unless it is reached by a node's URL
 * @param closer blocks until all that was started has stopped
 */
public record OpenDeployment(
        Kind kind,
        Inspector inspector,
        Function<String, Operator> operator,
        @Nullable ClientAccess clientAccess,
        @Nullable Drills drills,
        @Nullable Consumer<String> useToken,
        Runnable closer)
        implements AutoCloseable {
    public enum Kind {
        DEMO("Demo"),
        LOCAL("Running locally"),
        CLUSTER("Local cluster"),
        ATTACHED("Attached"),
        PRODUCTION("Production");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }

        /** Whether the deployment is not the console's own, and so is read-only until it is unlocked. */
        public boolean isAttached() {
            return this == ATTACHED || this == PRODUCTION;
        }
    }

    @Override
    public void close() {
        closer.run();
    }
}

package dev.muster.console.live;

import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An open deployment.
 *
 * @param operator asked for only by the gate, and only while it is unlocked
 * @param doorway null unless the console started the nodes, and clients can reach them
 * @param closer blocks until all that was started has stopped
 */
public record Link(
        Kind kind,
        Inspector inspector,
        Supplier<Operator> operator,
        @Nullable Doorway doorway,
        Runnable closer) implements AutoCloseable {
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

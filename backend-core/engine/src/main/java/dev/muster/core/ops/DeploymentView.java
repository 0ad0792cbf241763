package dev.muster.core.ops;

import dev.muster.core.model.Deployment;
import dev.muster.core.model.SchemaName;
import org.jspecify.annotations.Nullable;

/**
 * The deployment that is attached.
 *
 * @param liveStore where it is, in words
 * @param durableStore where it is, in words; null when attached without it
 */
@SchemaName("DeploymentView")
public record DeploymentView(
        String id,
        String name,
        int format,
        String liveStore,
        @Nullable String durableStore) {
    public Deployment stamp() {
        return new Deployment(id, name, format);
    }
}

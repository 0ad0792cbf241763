package dev.muster.core.ops;

import dev.muster.core.auth.Role;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.SchemaName;
import org.jspecify.annotations.Nullable;

/**
 * The deployment that is attached.
 *
 * @param liveStore where it is, in words
 * @param durableStore where it is, in words; null when attached without it
 * @param role the role of the token that asked; null when attached directly, or through a node of the first release
 */
@SchemaName(value = "Deployment", alias = "DeploymentView")
public record DeploymentView(
        String id,
        String name,
        int format,
        String liveStore,
        @Nullable String durableStore,
        @Nullable Role role) implements RoleFiltered {
    public DeploymentView(String id, String name, int format, String liveStore, @Nullable String durableStore) {
        this(id, name, format, liveStore, durableStore, null);
    }

    @Override
    public DeploymentView forRole(Role asking) {
        return new DeploymentView(id, name, format, liveStore, durableStore, asking);
    }

    public Deployment stamp() {
        return new Deployment(id, name, format);
    }
}

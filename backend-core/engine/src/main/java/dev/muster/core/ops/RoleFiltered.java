package dev.muster.core.ops;

import dev.muster.core.auth.Role;

/** An answer of which a role may see only part. The API applies this before it sends the answer. */
public interface RoleFiltered {
    RoleFiltered forRole(Role role);
}

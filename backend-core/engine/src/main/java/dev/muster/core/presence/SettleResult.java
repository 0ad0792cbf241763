package dev.muster.core.presence;

import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a step that ends by settling an account.
 *
 * @param account afterwards; null if the store has no record, and no lease to make one from
 * @param changed whether this step changed the stored state
 * @param watchers the nodes that watch the user
 */
public record SettleResult(UserId user, @Nullable Account account, boolean changed, Set<NodeId> watchers) {}

package dev.muster.core.nearby;

import dev.muster.core.model.UserId;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The durable copy of sharing rules, from which an emptied live store is filled again. It holds no position. */
public interface RulesStore {
    /** Writes only over a lower version. */
    CompletableFuture<Void> save(UserId user, VersionedRules rules);

    CompletableFuture<Optional<VersionedRules>> load(UserId user);
}

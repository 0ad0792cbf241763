package dev.muster.core.node;

import dev.muster.core.model.Refusal;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Which stores to use. With neither address the deployment is embedded.
 *
 * @param data null for the user's own data folder
 */
public record StoreOptions(
        @Nullable Path data,
        @Nullable String redis,
        @Nullable String cassandra,
        Secrets secrets) {
    public StoreOptions {
        if (cassandra != null && redis == null) {
            throw Refusal.badInput("--cassandra needs --redis: a cluster keeps its live state in Redis."
                    + " MUSTER_CASSANDRA and MUSTER_REDIS count as those flags.");
        }
    }

    public DataFolder folder() {
        return DataFolder.at(data);
    }

    /** Leaves out the addresses, which may hold a password. */
    @Override
    public String toString() {
        return "StoreOptions[hidden]";
    }
}

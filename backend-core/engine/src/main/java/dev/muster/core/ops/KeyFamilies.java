package dev.muster.core.ops;

import dev.muster.core.model.SchemaName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one Redis server's memory is spent on, estimated from a sample of its keys.
 *
 * @param keys all that the database holds; null for the memory store
 * @param sampled how many of them were looked at
 * @param families largest first
 * @param problem why sizes are missing, if they are
 */
@SchemaName("KeyFamilies")
public record KeyFamilies(
        String address,
        @Nullable Long keys,
        int sampled,
        List<Family> families,
        @Nullable String problem) {
    /** Keys with one kind of name, such as {@code presence}. Its keys and bytes are scaled up from the sample, unless all were measured. */
    @SchemaName("KeyFamily")
    public record Family(
            String name, int sampled, long keys, @Nullable Long bytes) {}
}

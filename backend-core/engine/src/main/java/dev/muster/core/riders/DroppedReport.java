package dev.muster.core.riders;

import dev.muster.core.model.DropReason;
import dev.muster.core.model.SchemaName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A phone app's report that changed nothing.
 *
 * @param at when it arrived
 * @param reportedAt its own time, if it has one that could be read
 */
@SchemaName("DroppedReport")
public record DroppedReport(
        Instant at, DropReason reason, @Nullable Instant reportedAt) {}

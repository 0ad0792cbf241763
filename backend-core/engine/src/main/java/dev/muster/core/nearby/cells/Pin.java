package dev.muster.core.nearby.cells;

import dev.muster.core.model.SchemaName;
import java.time.Instant;

/** An operator's choice of policy for a cell. The pin that started last counts, so one that ends at once unpins it. */
@SchemaName("Pin")
public record Pin(String cell, CellPolicy policy, Instant at, Instant until) {}

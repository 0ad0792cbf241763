package dev.muster.core.nearby.cells;

import dev.muster.core.model.SchemaName;
import java.time.Instant;

/** A crowded cell's busiest stretch under one policy, ending at a time. */
@SchemaName("Peak")
public record Peak(String cell, CellPolicy policy, Instant at, CellLoad load) {}

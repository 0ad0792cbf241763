package dev.muster.core.nearby.cells;

import dev.muster.core.model.SchemaName;
import java.time.Instant;

/** A crowded cell's load in its busiest period under one policy. {@code at} is when the period ended. */
@SchemaName("Peak")
public record Peak(String cell, CellPolicy policy, Instant at, CellLoad load) {}

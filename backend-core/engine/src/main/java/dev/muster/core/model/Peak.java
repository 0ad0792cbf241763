package dev.muster.core.model;

import java.time.Instant;

/** A crowded cell's busiest stretch under one policy, ending at a time. */
@SchemaName("Peak")
public record Peak(String cell, CellPolicy policy, Instant at, CellLoad load) {}

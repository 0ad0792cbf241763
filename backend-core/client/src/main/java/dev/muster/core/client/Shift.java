package dev.muster.core.client;

import java.time.Instant;

/** An unbroken stretch of a rider's active time. {@code endedBy} is offline, lapsed, open, midnight or folded. */
public record Shift(Instant from, Instant to, long seconds, String endedBy) {}

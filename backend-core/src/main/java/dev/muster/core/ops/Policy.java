package dev.muster.core.ops;

/** The settings that decide who sees whom. Nodes report theirs, so that an attachment need not be told. */
public record Policy(boolean openToAll, double radiusMeters) {}

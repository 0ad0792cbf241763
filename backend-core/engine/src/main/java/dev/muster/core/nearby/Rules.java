package dev.muster.core.nearby;

/** Sharing rules with the version that the live store gave them. */
public record Rules(Sharing sharing, long version) {}

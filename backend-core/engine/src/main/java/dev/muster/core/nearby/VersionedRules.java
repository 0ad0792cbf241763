package dev.muster.core.nearby;

/** Sharing rules with the version that the live store gave them. */
public record VersionedRules(Sharing sharing, long version) {}

package dev.muster.core.ops;

import org.jspecify.annotations.Nullable;

/** One line of a connection check. {@code problem} is null for a server that answered. */
public record ServerCheck(String server, @Nullable String problem) {}

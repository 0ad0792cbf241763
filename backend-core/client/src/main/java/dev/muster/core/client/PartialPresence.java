package dev.muster.core.client;

import java.util.List;

/**
 * The presence of some users, of whom the node may have been able to read only some.
 *
 * @param users every user who was asked for, in order
 * @param unavailable the ids of those whose shard could not be reached, and whose state is therefore {@code unknown}
 */
public record PartialPresence(List<Presence> users, List<String> unavailable) {}

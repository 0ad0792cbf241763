package dev.muster.core.client;

/**
 * A friend who is in range.
 *
 * @param precision {@code exact} or {@code coarse}
 */
public record NearbyFriend(String user, double latitude, double longitude, long meters, String precision) {}

package dev.muster.core.rooms;

import java.time.Duration;

/**
 * The limits and times of rooms.
 *
 * @param rooms how many one connection may be in
 * @param members how many users one room may hold
 * @param changesPerSecond how often one connection may change a state, over all its rooms
 * @param lease {@code presence.lease}, which also bounds how long a silent node's members stay
 * @param grace {@code presence.grace}: how long the members of a node that has stopped have to join again elsewhere
 */
public record RoomSettings(int rooms, int members, int changesPerSecond, Duration lease, Duration grace) {}

package dev.muster.core.zones;

/**
 * The deployment's rules for zones.
 *
 * @param marginMeters how far past an edge a rider must be to have crossed it
 * @param zones the most that there may be
 * @param points the most in one zone, and {@code totalPoints} in all of them together
 */
public record ZoneSettings(int marginMeters, int zones, int points, int totalPoints) {}

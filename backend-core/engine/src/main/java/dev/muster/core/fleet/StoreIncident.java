package dev.muster.core.fleet;

import java.time.Duration;

/**
 * A period in which the live store was unreachable or lost writes.
 *
 * @param length from the last check that found it healthy to the one that found it back
 * @param lostWrites whether it lost data or changed a primary; false for a plain outage
 */
public record StoreIncident(Duration length, boolean lostWrites) {}

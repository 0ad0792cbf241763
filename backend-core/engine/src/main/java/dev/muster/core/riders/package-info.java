/**
 * Riders, the people who deliver or drive: their pings, how long they have been available, and which of them is
 * nearest.
 */
@NullMarked
package dev.muster.core.riders;

import org.jspecify.annotations.NullMarked;

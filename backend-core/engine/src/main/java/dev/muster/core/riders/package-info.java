/** Couriers: their pings, the time that they have been available, and which of them is nearest. */
@NullMarked
package dev.muster.core.riders;

import org.jspecify.annotations.NullMarked;

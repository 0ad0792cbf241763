/**
 * Faults to cause on purpose, and phones to work by hand, as the console sees them. The demo and the lab implement
 * them.
 */
@NullMarked
package dev.muster.core.drills;

import org.jspecify.annotations.NullMarked;

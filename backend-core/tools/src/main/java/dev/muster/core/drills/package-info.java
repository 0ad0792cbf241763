/**
 * Faults to cause on purpose, and simulated phones to control by hand: the interfaces that the console uses. The demo
 * and the lab implement
 * them.
 */
@NullMarked
package dev.muster.core.drills;

import org.jspecify.annotations.NullMarked;

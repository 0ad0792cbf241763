/** Faults to cause on purpose, and two simulated phones to control by hand. */
@NullMarked
package dev.muster.console.screen.drills;

import org.jspecify.annotations.NullMarked;

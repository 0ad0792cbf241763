/** Faults to cause on purpose, and two phones to work by hand. */
@NullMarked
package dev.muster.console.screen.drills;

import org.jspecify.annotations.NullMarked;

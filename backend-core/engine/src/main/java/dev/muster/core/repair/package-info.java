/** Putting right what a crash left behind: reaping a dead node, acting on expiry hints, and sweeps. */
@NullMarked
package dev.muster.core.repair;

import org.jspecify.annotations.NullMarked;

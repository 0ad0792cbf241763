/** Starting a sweep, following it, and reading what it found. */
@NullMarked
package dev.muster.console.screen.sweeps;

import org.jspecify.annotations.NullMarked;

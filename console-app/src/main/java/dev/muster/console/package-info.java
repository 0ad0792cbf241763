/** The desktop console, and the program's entry point. */
@NullMarked
package dev.muster.console;

import org.jspecify.annotations.NullMarked;

/** Formats values for the screen, and parses what the user types. */
@NullMarked
package dev.muster.console.text;

import org.jspecify.annotations.NullMarked;

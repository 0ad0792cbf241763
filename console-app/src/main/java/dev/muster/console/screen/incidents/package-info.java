/** The {@code incidents} screen: a page for each incident, and its report. */
@NullMarked
package dev.muster.console.screen.incidents;

import org.jspecify.annotations.NullMarked;

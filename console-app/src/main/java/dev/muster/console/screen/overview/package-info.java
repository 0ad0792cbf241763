/** A one-sentence health summary, the headline figures, and a small map. */
@NullMarked
package dev.muster.console.screen.overview;

import org.jspecify.annotations.NullMarked;

/** The words that every other package uses: ids, states, positions, and the two ways in which a call can fail. */
@NullMarked
package dev.muster.core.model;

import org.jspecify.annotations.NullMarked;

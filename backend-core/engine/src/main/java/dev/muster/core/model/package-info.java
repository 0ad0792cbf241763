/** The words that every other package speaks: ids, states, positions, time, and the two ways a call can fail. */
@NullMarked
package dev.muster.core.model;

import org.jspecify.annotations.NullMarked;

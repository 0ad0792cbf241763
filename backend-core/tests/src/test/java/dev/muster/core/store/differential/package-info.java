/** Plays the same random operations against the memory store and Redis, and compares their answers. */
@NullMarked
package dev.muster.core.store.differential;

import org.jspecify.annotations.NullMarked;

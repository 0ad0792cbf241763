/**
 * Hot cells: how busy each geohash cell is, which policy carries its positions, and how the fleet agrees on that.
 * {@link dev.muster.core.nearby.cells.HotCells} is the entry.
 */
@NullMarked
package dev.muster.core.nearby.cells;

import org.jspecify.annotations.NullMarked;

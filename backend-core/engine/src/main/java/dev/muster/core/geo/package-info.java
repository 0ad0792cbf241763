/** Distances, geohash cells and H3 cells. The Earth is treated as a sphere. */
@NullMarked
package dev.muster.core.geo;

import org.jspecify.annotations.NullMarked;

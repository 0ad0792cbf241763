/** Distances, geohash cells and the covers that nearby friends subscribes to. The Earth is a sphere here. */
@NullMarked
package dev.muster.core.geo;

import org.jspecify.annotations.NullMarked;

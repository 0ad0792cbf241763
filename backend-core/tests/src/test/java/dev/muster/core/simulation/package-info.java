/** The production engine on a virtual clock, where a seed decides everything: the world, its faults, and the referee. */
@NullMarked
package dev.muster.core.simulation;

import org.jspecify.annotations.NullMarked;

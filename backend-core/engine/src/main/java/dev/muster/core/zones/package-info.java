/** Zones, the named areas that riders enter and leave: their shapes, and each node's index of them. */
@NullMarked
package dev.muster.core.zones;

import org.jspecify.annotations.NullMarked;

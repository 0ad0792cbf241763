/** Which nodes there are and what each holds: the registry, the rosters, and whether the live store can be trusted. */
@NullMarked
package dev.muster.core.fleet;

import org.jspecify.annotations.NullMarked;

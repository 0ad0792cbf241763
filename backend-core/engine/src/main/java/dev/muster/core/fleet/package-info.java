/** Which nodes there are and what each holds: the registry, rosters, and leases on jobs that one node at a time runs. */
@NullMarked
package dev.muster.core.fleet;

import org.jspecify.annotations.NullMarked;

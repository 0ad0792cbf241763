/** Something to look at and to test against: seeded populations, the demo, and a real Redis Cluster on this machine. */
@NullMarked
package dev.muster.core.sim;

import org.jspecify.annotations.NullMarked;

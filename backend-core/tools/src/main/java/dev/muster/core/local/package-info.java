/** Servers as child processes on this machine, for the lab, the benchmarks and the tests: Redis, and Muster nodes. */
@NullMarked
package dev.muster.core.local;

import org.jspecify.annotations.NullMarked;

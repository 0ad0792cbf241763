/** Benchmarks, each of which starts and stops all that it needs on loopback. */
@NullMarked
package dev.muster.core.bench;

import org.jspecify.annotations.NullMarked;

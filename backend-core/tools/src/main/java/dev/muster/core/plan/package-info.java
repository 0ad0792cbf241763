/** Projects what a load needs, from the costs that the benchmarks measure. */
@NullMarked
package dev.muster.core.plan;

import org.jspecify.annotations.NullMarked;

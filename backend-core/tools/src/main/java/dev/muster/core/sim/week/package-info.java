/** The demo's past: a week that the engine's own presence code lives through on a simulated clock. */
@NullMarked
package dev.muster.core.sim.week;

import org.jspecify.annotations.NullMarked;

/** The streets of Manchester and Paris, and journeys along them for simulated people. */
@NullMarked
package dev.muster.core.sim.city;

import org.jspecify.annotations.NullMarked;

/**
 * Runs the production engine on a virtual clock, in one thread.
 *
 * <p>A {@code World} holds the nodes, the stores and the simulated network, and many other tests use it directly. A
 * {@code Scenario} adds random clients and faults, all determined by one seed. Its referees see every store call and
 * every frame, and report each guarantee that is broken.
 */
@NullMarked
package dev.muster.core.simulation;

import org.jspecify.annotations.NullMarked;

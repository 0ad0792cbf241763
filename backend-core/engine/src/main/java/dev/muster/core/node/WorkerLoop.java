package dev.muster.core.node;

import dev.muster.core.bus.Bus;
import dev.muster.core.loop.Loop;
import dev.muster.core.store.LiveStore;

/**
 * A loop that will hold connections, with its own way to the live store.
 *
 * @param publisher only publishes: a node subscribes on its main loop's bus
 */
public record WorkerLoop(Loop loop, LiveStore live, Bus publisher) {}

/** Ordered, durable messages between the members of a thread, delivered to wherever their devices are connected. */
@NullMarked
package dev.muster.core.threads;

import org.jspecify.annotations.NullMarked;

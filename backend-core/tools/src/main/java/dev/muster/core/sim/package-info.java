/** Simulated users, riders and chats, and the two throwaway deployments that run them: the demo and the lab. */
@NullMarked
package dev.muster.core.sim;

import org.jspecify.annotations.NullMarked;

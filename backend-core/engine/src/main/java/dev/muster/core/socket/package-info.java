/** The WebSocket listener, on Netty. It shares its one thread with the engine, so a frame crosses no queue. */
@NullMarked
package dev.muster.core.socket;

import org.jspecify.annotations.NullMarked;

/** Calls a node from another process: its HTTP API, its operations, and its socket. */
@NullMarked
package dev.muster.core.client;

import org.jspecify.annotations.NullMarked;

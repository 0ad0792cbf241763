/** Shared test support: real servers, node processes, and a client that records the frames it receives. */
@NullMarked
package dev.muster.core.testing;

import org.jspecify.annotations.NullMarked;

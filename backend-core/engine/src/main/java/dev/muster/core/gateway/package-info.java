/** A client's connection, whatever carries it: the frames of the protocol, their order, and their limits. */
@NullMarked
package dev.muster.core.gateway;

import org.jspecify.annotations.NullMarked;

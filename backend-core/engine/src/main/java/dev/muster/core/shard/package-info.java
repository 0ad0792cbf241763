/**
 * The shard as the unit of failure: which shard holds what, and the queues that keep one shard's work from waiting for
 * another's.
 */
@NullMarked
package dev.muster.core.shard;

import org.jspecify.annotations.NullMarked;

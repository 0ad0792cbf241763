/** The durable store of a cluster, through the DataStax driver. Reads and writes are at {@code LOCAL_QUORUM}. */
@NullMarked
package dev.muster.core.store.cassandra;

import org.jspecify.annotations.NullMarked;

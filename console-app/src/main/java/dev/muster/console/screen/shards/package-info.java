/** The live store's servers: their slots, load, replication and slow commands. */
@NullMarked
package dev.muster.console.screen.shards;

import org.jspecify.annotations.NullMarked;

/**
 * The live store on Redis or Valkey, single or Cluster, through Lettuce. Each atomic step is one Lua file. All of a
 * user's keys share a hash tag, so every step stays on one shard.
 */
@NullMarked
package dev.muster.core.store.redis;

import org.jspecify.annotations.NullMarked;

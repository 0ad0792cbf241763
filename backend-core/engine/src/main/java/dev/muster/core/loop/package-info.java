/** The asynchronous runtime: the single-threaded event loop, its clock, futures, batching, rate limits and retries. */
@NullMarked
package dev.muster.core.loop;

import org.jspecify.annotations.NullMarked;

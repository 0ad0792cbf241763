/** A node's counters and gauges, and their Prometheus form. Nothing here names a user or a place. */
@NullMarked
package dev.muster.core.telemetry;

import org.jspecify.annotations.NullMarked;

/** Durable records that are kept by time, in series: events, the audit log, roll-ups, pins and sweeps. */
@NullMarked
package dev.muster.core.archive;

import org.jspecify.annotations.NullMarked;

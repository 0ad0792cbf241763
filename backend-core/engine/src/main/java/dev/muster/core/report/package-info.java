/**
 * What a node says of itself: the report that it publishes with each beat, its roll-ups, and the events that it
 * records.
 */
@NullMarked
package dev.muster.core.report;

import org.jspecify.annotations.NullMarked;

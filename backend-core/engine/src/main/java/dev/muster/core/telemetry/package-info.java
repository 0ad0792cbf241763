/** What a node counts and measures about itself. Nothing here names a user or a place. */
@NullMarked
package dev.muster.core.telemetry;

import org.jspecify.annotations.NullMarked;

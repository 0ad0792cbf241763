/** The funnel from changes of presence to frames, with its rates and delays. */
@NullMarked
package dev.muster.console.screen.fanout;

import org.jspecify.annotations.NullMarked;

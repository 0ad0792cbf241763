/** The riders screen: who is online, who is nearest to a point, and active time by day. */
@NullMarked
package dev.muster.console.screen.riders;

import org.jspecify.annotations.NullMarked;

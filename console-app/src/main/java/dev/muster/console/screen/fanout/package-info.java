/** How presence changes, positions and messages become frames to clients, with rates and delays. */
@NullMarked
package dev.muster.console.screen.fanout;

import org.jspecify.annotations.NullMarked;

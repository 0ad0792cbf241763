/** Events and the audit log, over the fleet's past figures. */
@NullMarked
package dev.muster.console.screen.timeline;

import org.jspecify.annotations.NullMarked;

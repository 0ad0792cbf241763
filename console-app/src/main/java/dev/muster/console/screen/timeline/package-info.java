/** Events and the audit log, with charts of the fleet's past load. */
@NullMarked
package dev.muster.console.screen.timeline;

import org.jspecify.annotations.NullMarked;

/** Plays a GPX file to a node, as a rider or as a user who shares their position. */
@NullMarked
package dev.muster.core.replay;

import org.jspecify.annotations.NullMarked;

/** The nodes, by their own reports, and draining one. */
@NullMarked
package dev.muster.console.screen.nodes;

import org.jspecify.annotations.NullMarked;

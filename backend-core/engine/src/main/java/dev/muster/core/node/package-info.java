/** Settings and wiring: the only place that picks stores and clocks, and joins the features into a node. */
@NullMarked
package dev.muster.core.node;

import org.jspecify.annotations.NullMarked;

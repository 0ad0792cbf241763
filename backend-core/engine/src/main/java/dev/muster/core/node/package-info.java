/** Settings and wiring: it picks the stores, and joins the features into a node. */
@NullMarked
package dev.muster.core.node;

import org.jspecify.annotations.NullMarked;

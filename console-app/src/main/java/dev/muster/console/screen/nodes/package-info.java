/** Each node's load as it reports it, and draining a node. */
@NullMarked
package dev.muster.console.screen.nodes;

import org.jspecify.annotations.NullMarked;

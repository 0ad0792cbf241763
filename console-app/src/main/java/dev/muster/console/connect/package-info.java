/**
 * Starts or attaches to a deployment: the demo, a local node, a local cluster or a saved profile. Only this package
 * touches nodes and stores directly.
 */
@NullMarked
package dev.muster.console.connect;

import org.jspecify.annotations.NullMarked;

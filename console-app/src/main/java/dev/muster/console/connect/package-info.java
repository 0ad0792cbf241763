/** The ways in: the demo, a local node, a local cluster and saved profiles. Only this package touches nodes and stores. */
@NullMarked
package dev.muster.console.connect;

import org.jspecify.annotations.NullMarked;

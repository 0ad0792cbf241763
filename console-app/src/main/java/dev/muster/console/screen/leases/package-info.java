/** How much time leases have left, how they begin and end, and the devices that hold them. */
@NullMarked
package dev.muster.console.screen.leases;

import org.jspecify.annotations.NullMarked;

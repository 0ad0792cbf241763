/** Which friends are near: sharing rules, the position cache, and the cell channels that carry movement to viewers. */
@NullMarked
package dev.muster.core.nearby;

import org.jspecify.annotations.NullMarked;

/**
 * Repairing what a crash left behind: the rules that find a faulty account, reaping a dead node, and expiry events.
 */
@NullMarked
package dev.muster.core.repair;

import org.jspecify.annotations.NullMarked;

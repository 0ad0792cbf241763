/** Sweeps: paced walks over every account in the live store, which report findings and can repair them. */
@NullMarked
package dev.muster.core.repair.sweep;

import org.jspecify.annotations.NullMarked;

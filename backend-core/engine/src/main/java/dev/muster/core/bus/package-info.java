/** Publish and subscribe between nodes. Messages can be lost, so whoever relies on one also re-reads. */
@NullMarked
package dev.muster.core.bus;

import org.jspecify.annotations.NullMarked;

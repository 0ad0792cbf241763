/** Events for the app's backend: what they are, and how each user's latest transition is delivered through any fault. */
@NullMarked
package dev.muster.core.events;

import org.jspecify.annotations.NullMarked;

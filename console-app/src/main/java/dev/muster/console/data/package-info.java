/** What screens know of a deployment: feeds that poll it, how fresh each result is, and recent history for charts. */
@NullMarked
package dev.muster.console.data;

import org.jspecify.annotations.NullMarked;

/** What screens know of a deployment: feeds that keep asking, how fresh each answer is, and recent figures for charts. */
@NullMarked
package dev.muster.console.data;

import org.jspecify.annotations.NullMarked;

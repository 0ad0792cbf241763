/** Values as text, and back: JSON, CSV, times, durations and hashes. */
@NullMarked
package dev.muster.core.text;

import org.jspecify.annotations.NullMarked;

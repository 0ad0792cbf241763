/** The commands. Results go to standard output, and logs and progress to standard error. */
@NullMarked
package dev.muster.core.cli;

import org.jspecify.annotations.NullMarked;

/** The console's look: two themes from one set of tokens, the names of style classes, icons and the font. */
@NullMarked
package dev.muster.styles;

import org.jspecify.annotations.NullMarked;

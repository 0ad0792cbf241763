/** The console's look: two themes over one set of colour variables, the names of style classes, icons and the font. */
@NullMarked
package dev.muster.styles;

import org.jspecify.annotations.NullMarked;

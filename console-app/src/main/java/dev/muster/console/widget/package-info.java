/** The reusable controls that screens are built from. */
@NullMarked
package dev.muster.console.widget;

import org.jspecify.annotations.NullMarked;

/**
 * What all screens share. Each screen has a package below this one, with a {@code Screen} that builds the controls and
 * a view model that touches none.
 */
@NullMarked
package dev.muster.console.screen;

import org.jspecify.annotations.NullMarked;

/** What all screens share. Each screen has a package below this one, with a view and a view model that touches no control. */
@NullMarked
package dev.muster.console.screen;

import org.jspecify.annotations.NullMarked;

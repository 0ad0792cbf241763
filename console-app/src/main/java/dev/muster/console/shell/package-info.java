/** The window: the start screen, and the banner and sidebar around the screens of an open deployment. */
@NullMarked
package dev.muster.console.shell;

import org.jspecify.annotations.NullMarked;

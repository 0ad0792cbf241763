/** The {@code top} screen: which users and which clients are behind the figures. */
@NullMarked
package dev.muster.console.screen.top;

import org.jspecify.annotations.NullMarked;

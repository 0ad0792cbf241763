/** The heatmap of users who share a position, its fullest cells, and a search for places. */
@NullMarked
package dev.muster.console.screen.map;

import org.jspecify.annotations.NullMarked;

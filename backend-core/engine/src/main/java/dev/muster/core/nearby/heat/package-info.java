/**
 * The heatmap's finest counts. A node's report has its users by policy cell, which is kilometres wide. Each node also
 * counts them in cells of about 150 m, and writes those counts where a view can read just its own area.
 */
@NullMarked
package dev.muster.core.nearby.heat;

import org.jspecify.annotations.NullMarked;

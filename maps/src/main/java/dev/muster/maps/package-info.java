/** An offline map: a built-in basemap in Web Mercator, under a heatmap. It does not depend on the engine. */
@NullMarked
package dev.muster.maps;

import org.jspecify.annotations.NullMarked;

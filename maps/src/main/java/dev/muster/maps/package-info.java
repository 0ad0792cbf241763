/** An offline map: the Natural Earth basemap in Web Mercator, under a layer of tiles with values. It knows no engine. */
@NullMarked
package dev.muster.maps;

import org.jspecify.annotations.NullMarked;

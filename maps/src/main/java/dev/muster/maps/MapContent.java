package dev.muster.maps;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that decides what one frame shows, besides the view.
 *
 * @param chosen the box that the user has picked, if any
 * @param streets the street tiles that lie over the basemap, if any
 */
record MapContent(
        MapColors colors,
        HeatCells heat,
        boolean smooth,
        Overlay overlay,
        List<MapZone> zones,
        List<MapOutline> outlines,
        List<MapMarker> markers,
        HeatCells.@Nullable Cell hovered,
        @Nullable Bounds chosen,
        @Nullable StreetLayer streets) {}

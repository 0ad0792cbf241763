package dev.muster.core.testing;

import dev.muster.core.model.ZoneName;
import dev.muster.core.zones.Zone;
import dev.muster.core.zones.ZoneStore;

/** GeoJSON for zones. */
public final class Shapes {
    private Shapes() {}

    public static String ring(double west, double south, double east, double north) {
        return "[[%s,%s],[%s,%s],[%s,%s],[%s,%s],[%s,%s]]"
                .formatted(west, south, east, south, east, north, west, north, west, south);
    }

    public static String polygon(String... rings) {
        return "{\"type\":\"Polygon\",\"coordinates\":[" + String.join(",", rings) + "]}";
    }

    public static String box(double west, double south, double east, double north) {
        return polygon(ring(west, south, east, north));
    }

    /** Each part is one ring. */
    public static String parts(String... rings) {
        return "{\"type\":\"MultiPolygon\",\"coordinates\":[[" + String.join("],[", rings) + "]]}";
    }

    public static Zone zone(String name, String geoJson) {
        return Zone.of(new ZoneStore.Stored(new ZoneName(name), 1, geoJson));
    }
}

package dev.muster.core.ops;

import static dev.muster.core.auth.Role.OPERATOR;

import dev.muster.core.geo.Box;
import dev.muster.core.model.Position;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ZoneName;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What an {@link Inspector} sees of zones. */
public interface ZoneQueries {
    int MAX_SHOWN = 500;

    /** The most riders that are read to count those in the zones of one view. */
    int MAX_COUNTED = 10_000;

    @SchemaName("ZoneNames")
    record Names(List<ZoneName> zones) {}

    /** The outer ring first, and then the holes. */
    @SchemaName("ZonePolygon")
    record Polygon(List<List<Position>> rings) {}

    /** {@code riders} are those online in it, of whom some are {@code busy}. Both are null if the view has too many to count. */
    @SchemaName("ZoneOnMap")
    record OnMap(
            ZoneName zone,
            List<Polygon> polygons,
            @Nullable Long riders,
            @Nullable Long busy) {}

    /**
     * The zones that touch an area, by name, with outlines that are only as fine as a map of that area needs.
     *
     * @param omitted those in the area past the first {@link #MAX_SHOWN}
     * @param total those anywhere
     */
    @SchemaName("ZonesInView")
    record InView(List<OnMap> zones, int omitted, int total) {}

    @OpsEndpoint(at = "GET /v1/ops/zones", role = OPERATOR, summary = "List the zones")
    CompletableFuture<Names> names();

    @OpsEndpoint(
            at = "GET /v1/ops/zone-map",
            role = OPERATOR,
            summary = "Give the zones in an area, with their riders counted")
    CompletableFuture<InView> inView(@Param(value = "bbox", about = "west,south,east,north in degrees") Box area);
}

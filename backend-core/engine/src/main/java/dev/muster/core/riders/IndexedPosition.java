package dev.muster.core.riders;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.muster.core.geo.Hexes;
import dev.muster.core.model.Position;
import dev.muster.core.model.SchemaName;
import java.util.List;

/** A position with its H3 cell at resolution 9. It is written as a GeoJSON point. */
public record IndexedPosition(Position position, long cell) {
    /** The resolutions at which a point is indexed, finest first. */
    public static final List<Integer> RESOLUTIONS = List.of(9, 8, 7, 6);

    @SchemaName(value = "GeoJsonPoint", alias = "PointGeoJson")
    public record GeoJson(String type, List<Double> coordinates, String h3) {}

    public static IndexedPosition at(Position position) {
        return new IndexedPosition(position, Hexes.cell(position, RESOLUTIONS.get(0)));
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static IndexedPosition from(GeoJson json) {
        return new IndexedPosition(
                new Position(json.coordinates().get(1), json.coordinates().get(0)), Hexes.parse(json.h3()));
    }

    @JsonValue
    GeoJson geoJson() {
        return new GeoJson("Point", List.of(position.longitude(), position.latitude()), Hexes.name(cell));
    }

    /** One for each of the {@link #RESOLUTIONS}. */
    public List<Long> cells() {
        return RESOLUTIONS.stream()
                .map(resolution -> Hexes.cell(position, resolution))
                .toList();
    }

    /** Leaves out the cell, which would reveal the position as well as coordinates do. */
    @Override
    public String toString() {
        return "Point[hidden]";
    }
}

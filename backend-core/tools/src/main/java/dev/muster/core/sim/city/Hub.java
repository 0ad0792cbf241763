package dev.muster.core.sim.city;

import dev.muster.core.geo.Distance;
import dev.muster.core.model.Position;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * A place where people gather.
 *
 * @param weight how many it draws, relative to the other hubs
 * @param spreadMeters the standard deviation of their distance from it, north and east
 */
record Hub(Position position, double weight, double spreadMeters) {
    private static final Map<String, Kind> KINDS = Map.of(
            "station", new Kind(3, 100),
            "landmark", new Kind(2.5, 100),
            "district", new Kind(1.2, 130),
            "town", new Kind(1.2, 110));
    private static final Kind CENTRE = new Kind(8, 360);
    private static final Kind PARK = new Kind(1.6, 90);
    private static final double SMALLEST_PARK_SQUARE_METERS = 70_000;

    /** A hub that is this far from the centre draws half as many. */
    private static final double HALF_WEIGHT_METERS = 2_200;

    private static final double LEAST_APART_METERS = 650;

    private record Kind(double weight, double spreadMeters) {}

    /** Returns the city's centre, and then its stations, landmarks, parks and districts, the busiest first. */
    static List<Hub> of(City city) {
        List<Hub> all = new ArrayList<>(List.of(at(city, city.centre(), CENTRE)));
        CityFile.read(city, "places", place -> {
            Kind kind = KINDS.get(place.kind());
            if (kind != null) {
                all.add(at(city, place.points().get(0), kind));
            }
        });
        CityFile.read(city, "parks", park -> {
            if (park.kind().equals("park") && squareMeters(park.points()) > SMALLEST_PARK_SQUARE_METERS) {
                all.add(at(city, middle(park.points()), PARK));
            }
        });
        all.sort(Comparator.comparingDouble(Hub::weight).reversed());
        List<Hub> apart = new ArrayList<>();
        for (Hub hub : all) {
            if (apart.stream().allMatch(busier -> hub.metersTo(busier) > LEAST_APART_METERS)) {
                apart.add(hub);
            }
        }
        return apart;
    }

    double metersTo(Hub other) {
        return Distance.meters(position, other.position);
    }

    private static Hub at(City city, Position position, Kind kind) {
        double out = Distance.meters(city.centre(), position) / HALF_WEIGHT_METERS;
        return new Hub(position, kind.weight() / (1 + out * out), kind.spreadMeters());
    }

    private static Position middle(List<Position> ring) {
        return new Position(
                ring.stream().mapToDouble(Position::latitude).average().orElseThrow(),
                ring.stream().mapToDouble(Position::longitude).average().orElseThrow());
    }

    /** By the shoelace formula. */
    private static double squareMeters(List<Position> ring) {
        double twice = 0;
        for (int i = 1; i < ring.size(); i++) {
            twice += (ring.get(i).longitude() - ring.get(i - 1).longitude())
                    * (ring.get(i).latitude()
                            + ring.get(i - 1).latitude()
                            - 2 * ring.get(0).latitude());
        }
        return Math.abs(twice / 2)
                * Offsets.METERS_PER_DEGREE
                * Offsets.METERS_PER_DEGREE
                * Math.cos(Math.toRadians(ring.get(0).latitude()));
    }
}

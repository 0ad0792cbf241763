package dev.muster.core.sim.city;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toMap;

import dev.muster.core.geo.Distance;
import dev.muster.core.model.Position;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Where a city's people go: hubs, the routes along its streets between them, and the last few streets to where somebody
 * stops at each. A map draws no cell with under five users, so a smaller population gets fewer hubs and routes, which
 * stay as busy. It holds only those routes, and not the street graph.
 */
public final class CityPlan {
    private static final int RESIDENTS_PER_HUB = 250;
    private static final int FEWEST_HUBS = 3;
    private static final int MAX_STOPS_PER_HUB = 200;
    private static final double STOPS_PER_WEIGHT = 24;

    /** The busiest hubs are joined to two neighbours, which makes loops in the centre. The others are joined to one. */
    private static final double WITH_TWO_LINKS = 0.4;

    private static final double CYCLING = 0.15;
    private static final double STAYING_LOCAL = 0.18;
    private static final double GOING_FURTHER = 0.25;
    private static final int RIDER_LINKS = 4;
    private static final int APPROACHES = 7;
    private static final double NEAREST_APPROACH_METERS = 1_100;

    private final List<Junction> hubs = new ArrayList<>();
    private final List<Link> links = new ArrayList<>();
    private final List<Polyline> approaches;

    /** A hub, with its routes outwards to where people stop, and to other hubs. */
    private record Junction(Hub hub, int vertex, List<Polyline> lastStreets, List<Link> links) {}

    private record Link(int from, int to, Polyline line, double weight) {
        Link reversed() {
            return new Link(to, from, line, weight);
        }
    }

    /**
     * Reads the city's streets, which takes about a second.
     *
     * @param venues where crowds will walk to
     */
    public CityPlan(City city, int residents, List<Position> venues, long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        StreetGraph streets = new StreetGraph(city);
        List<Hub> all = Hub.of(city);
        List<Hub> chosen = all.subList(0, Math.min(all.size(), Math.max(FEWEST_HUBS, residents / RESIDENTS_PER_HUB)));
        for (Hub hub : chosen) {
            int vertex = streets.nearest(hub.position());
            List<Polyline> lastStreets = Stream.generate(
                            () -> streets.nearest(Offsets.around(hub.position(), hub.spreadMeters(), random)))
                    .limit(Math.min(MAX_STOPS_PER_HUB, 8 + Math.round(STOPS_PER_WEIGHT * hub.weight())))
                    .map(end -> streets.route(vertex, end))
                    .toList();
            hubs.add(new Junction(hub, vertex, lastStreets, new ArrayList<>()));
        }
        join(streets);
        approaches = venues.stream()
                .flatMap(venue -> approaches(streets, all, venue))
                .toList();
    }

    /** Returns the journey of somebody who walks or cycles between two places, and spends a while at each. */
    public RoundTrip resident(RandomGenerator random) {
        double kind = random.nextDouble();
        if (kind < STAYING_LOCAL) {
            return trip(0, random.nextDouble(1, 1.4), random.nextLong(300, 1_200), random);
        } else if (kind < STAYING_LOCAL + CYCLING) {
            return trip(2, random.nextDouble(3.5, 6), random.nextLong(120, 600), random);
        }
        return trip(
                random.nextDouble() < GOING_FURTHER ? 2 : 1,
                random.nextDouble(1.1, 1.7),
                random.nextLong(180, 1_300),
                random);
    }

    /** Returns the journey of a rider, who goes further and stops only briefly. */
    public RoundTrip rider(RandomGenerator random) {
        return trip(RIDER_LINKS, random.nextDouble(3.5, 6), random.nextLong(120, 480), random);
    }

    /** Returns routes to the venues, from stations and districts on every side of each. */
    public List<Polyline> approaches() {
        return approaches;
    }

    private void join(StreetGraph streets) {
        List<Integer> joined = new ArrayList<>(List.of(0));
        for (int index = 1; index < hubs.size(); index++) {
            Junction junction = hubs.get(index);
            joined.sort(
                    Comparator.comparingDouble(other -> hubs.get(other).hub().metersTo(junction.hub())));
            for (int other : joined.subList(0, Math.min(index, index < WITH_TWO_LINKS * hubs.size() ? 2 : 1))) {
                Polyline line = streets.route(junction.vertex(), hubs.get(other).vertex());
                // In proportion to its length, so that a long route is as crowded as a short one.
                Link link = new Link(
                        index,
                        other,
                        line,
                        line.length() * Math.cbrt(junction.hub().weight()));
                links.add(link);
                junction.links().add(link);
                hubs.get(other).links().add(link.reversed());
            }
            joined.add(index);
        }
    }

    private RoundTrip trip(int mostLinks, double metersPerSecond, long staySeconds, RandomGenerator random) {
        List<Link> route = new ArrayList<>();
        List<Link> choices = links;
        while (route.size() < mostLinks && !choices.isEmpty()) {
            Link link = pick(choices, Link::weight, random);
            route.add(link);
            choices = hubs.get(link.to()).links().stream()
                    .filter(next -> route.stream().noneMatch(taken -> taken.from() == next.to()))
                    .toList();
        }
        Junction first = route.isEmpty()
                ? pick(
                        hubs,
                        junction -> junction.hub().weight() * junction.hub().weight(),
                        random)
                : hubs.get(route.get(0).from());
        Junction last =
                route.isEmpty() ? first : hubs.get(route.get(route.size() - 1).to());
        List<RoundTrip.Leg> legs = new ArrayList<>();
        legs.add(new RoundTrip.Leg(pick(first.lastStreets(), any -> 1, random), false));
        // A link's line runs from the later hub in the list to the earlier.
        route.forEach(link -> legs.add(new RoundTrip.Leg(link.line(), link.from() > link.to())));
        legs.add(new RoundTrip.Leg(pick(last.lastStreets(), any -> 1, random), true));
        return new RoundTrip(legs, metersPerSecond, ofSeconds(staySeconds), random);
    }

    /** Takes the hub that draws the most for its distance, in each sector around the venue. */
    private static Stream<Polyline> approaches(StreetGraph streets, List<Hub> all, Position venue) {
        Map<Long, Hub> bySector = all.stream()
                .filter(hub -> Distance.meters(hub.position(), venue) > NEAREST_APPROACH_METERS)
                .collect(toMap(
                        hub -> sector(venue, hub.position()),
                        hub -> hub,
                        BinaryOperator.maxBy(Comparator.comparingDouble(
                                hub -> hub.weight() / Math.pow(Distance.meters(hub.position(), venue), 2))),
                        TreeMap::new));
        int gate = streets.nearest(venue);
        return bySector.values().stream().map(hub -> streets.route(streets.nearest(hub.position()), gate));
    }

    private static long sector(Position from, Position to) {
        double angle = Math.atan2(
                to.latitude() - from.latitude(),
                (to.longitude() - from.longitude()) * Math.cos(Math.toRadians(from.latitude())));
        return (long) ((angle + Math.PI) / (2 * Math.PI) * APPROACHES);
    }

    private static <T> T pick(List<T> choices, ToDoubleFunction<T> weight, RandomGenerator random) {
        double total = 0;
        for (T choice : choices) {
            total += weight.applyAsDouble(choice);
        }
        double left = random.nextDouble() * total;
        for (T choice : choices) {
            left -= weight.applyAsDouble(choice);
            if (left < 0) {
                return choice;
            }
        }
        return choices.get(0);
    }
}

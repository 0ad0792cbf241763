package dev.muster.core.sim;

import dev.muster.core.geo.Grid;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Friendship;
import dev.muster.core.text.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Users in real cities, with most of their friends in their own neighbourhood, and one crowd in a stadium. The same size
 * and seed always give the same population. Ids name the place: {@code tokyo-17}.
 */
public record Population(long seed, List<Person> residents, List<Friendship> friendships) {
    private static final City STADIUM = new City("wembley", new Position(51.556, -0.2796), 6, 150);
    private static final double CITY_SPREAD_METERS = 7_000;
    private static final int NEIGHBOURS = 24;
    private static final int FRIENDS_CHOSEN = 6;
    private static final double FAR_FRIENDS = 0.1;

    /** One user. The friends are filled in while the population is made. */
    public record Person(UserId id, Position home, boolean inCrowd, List<UserId> friends) {}

    private record City(String name, Position centre, int weight, double spreadMeters) {}

    public static Population of(int size, long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        List<City> places = places();
        int weights = places.stream().mapToInt(City::weight).sum();
        List<Person> residents = new ArrayList<>();
        long weightSoFar = 0;
        for (City place : places) {
            weightSoFar += place.weight();
            residents.addAll(settle(place, (int) (size * weightSoFar / weights) - residents.size(), random));
        }
        return new Population(seed, residents, befriend(residents, random));
    }

    /** People with no friends, named after their city and their trade. */
    static List<Person> inLargestCities(
            String trade, int size, int cities, double spreadMeters, RandomGenerator random) {
        return places().stream()
                .filter(place -> !place.equals(STADIUM))
                .sorted(Comparator.comparingInt(City::weight).reversed())
                .limit(cities)
                .flatMap(city ->
                        settle(
                                new City(city.name() + "-" + trade, city.centre(), 0, spreadMeters),
                                size / cities,
                                random)
                                .stream())
                .toList();
    }

    /** A point so many metres north and east of another. Good for a city's width, away from the poles. */
    public static Position shifted(Position from, double north, double east) {
        double metersPerDegree = 111_195;
        return new Position(
                from.latitude() + north / metersPerDegree,
                from.longitude() + east / metersPerDegree / Math.cos(Math.toRadians(from.latitude())));
    }

    /** Sorted by geohash, so that those who are close in the list live close to each other. */
    private static List<Person> settle(City place, int count, RandomGenerator random) {
        List<Position> homes = Stream.generate(() -> shifted(
                        place.centre(),
                        random.nextGaussian(0, place.spreadMeters()),
                        random.nextGaussian(0, place.spreadMeters())))
                .limit(count)
                .map(home -> Map.entry(Grid.COARSE.geohash(home), home))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
        return IntStream.range(0, count)
                .mapToObj(i -> new Person(
                        new UserId(place.name() + "-" + (i + 1)),
                        homes.get(i),
                        place.equals(STADIUM),
                        new ArrayList<>()))
                .toList();
    }

    private static List<Friendship> befriend(List<Person> residents, RandomGenerator random) {
        List<Friendship> friendships = new ArrayList<>();
        for (int i = 0; i < residents.size(); i++) {
            Person one = residents.get(i);
            for (int chosen = 0; chosen < FRIENDS_CHOSEN; chosen++) {
                int reach = random.nextDouble() < FAR_FRIENDS ? residents.size() : NEIGHBOURS;
                Person other = residents.get((i + 1 + random.nextInt(reach)) % residents.size());
                if (!other.id().equals(one.id()) && !one.friends().contains(other.id())) {
                    one.friends().add(other.id());
                    other.friends().add(one.id());
                    friendships.add(new Friendship(one.id(), other.id()));
                }
            }
        }
        return friendships;
    }

    private static List<City> places() {
        Stream<City> cities = Resources.text(Population.class, "cities.txt")
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" ", -1))
                .map(fields -> new City(
                        fields[0],
                        new Position(Double.parseDouble(fields[1]), Double.parseDouble(fields[2])),
                        Integer.parseInt(fields[3]),
                        CITY_SPREAD_METERS));
        return Stream.concat(Stream.of(STADIUM), cities).toList();
    }
}

package dev.muster.core.sim;

import dev.muster.core.geo.Grid;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Friendship;
import dev.muster.core.sim.city.Offsets;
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
 * and seed always give the same population. An id starts with the user's city: {@code tokyo-17}.
 */
public record Population(long seed, List<Person> people, List<Friendship> friendships) {
    private static final City STADIUM = new City("wembley", new Position(51.556, -0.2796), 6, 150);
    private static final double CITY_SPREAD_METERS = 7_000;
    private static final int NEIGHBOURS = 24;
    private static final int FRIENDS_CHOSEN = 6;
    private static final double FAR_FRIENDS = 0.1;

    /** One user. The friends are filled in while the population is made. */
    public record Person(UserId id, Position home, boolean inStadium, List<UserId> friends) {}

    record City(String name, Position centre, int weight, double spreadMeters) {}

    public static Population of(int size, long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        List<City> cities = loadCities();
        int weights = cities.stream().mapToInt(City::weight).sum();
        List<Person> people = new ArrayList<>();
        long weightSoFar = 0;
        for (City city : cities) {
            weightSoFar += city.weight();
            people.addAll(createPeople(city, (int) (size * weightSoFar / weights) - people.size(), random));
        }
        return befriended(people, FRIENDS_CHOSEN, seed, random);
    }

    /** Makes friends among people who have none yet, mostly of those who are near each other in the list. */
    static Population befriended(List<Person> people, int eachChooses, long seed, RandomGenerator random) {
        return new Population(seed, people, befriend(people, eachChooses, random));
    }

    static List<City> largestCities() {
        return loadCities().stream()
                .filter(city -> !city.equals(STADIUM))
                .sorted(Comparator.comparingInt(City::weight).reversed())
                .toList();
    }

    /** Returns people with no friends, whose ids give their city and occupation: {@code tokyo-rider-3}. */
    static List<Person> inLargestCities(
            String occupation, int size, int cities, double spreadMeters, RandomGenerator random) {
        return largestCities().stream()
                .limit(cities)
                .flatMap(city -> createPeople(
                        new City(city.name() + "-" + occupation, city.centre(), 0, spreadMeters), size / cities, random)
                        .stream())
                .toList();
    }

    /**
     * Returns the point that is the given metres north and east of another. Accurate across a city, away from the poles.
     */
    public static Position shifted(Position from, double north, double east) {
        return Offsets.shifted(from, north, east);
    }

    /** Returns them sorted by geohash, so that people who are close in the list live close to each other. */
    private static List<Person> createPeople(City city, int count, RandomGenerator random) {
        List<Position> homes = Stream.generate(() -> shifted(
                        city.centre(),
                        random.nextGaussian(0, city.spreadMeters()),
                        random.nextGaussian(0, city.spreadMeters())))
                .limit(count)
                .map(home -> Map.entry(Grid.COARSE.geohash(home), home))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
        return IntStream.range(0, count)
                .mapToObj(i -> new Person(
                        new UserId(city.name() + "-" + (i + 1)), homes.get(i), city.equals(STADIUM), new ArrayList<>()))
                .toList();
    }

    private static List<Friendship> befriend(List<Person> people, int eachChooses, RandomGenerator random) {
        List<Friendship> friendships = new ArrayList<>();
        for (int i = 0; i < people.size(); i++) {
            Person person = people.get(i);
            for (int chosen = 0; chosen < eachChooses; chosen++) {
                int range = random.nextDouble() < FAR_FRIENDS ? people.size() : NEIGHBOURS;
                Person other = people.get((i + 1 + random.nextInt(range)) % people.size());
                if (!other.id().equals(person.id()) && !person.friends().contains(other.id())) {
                    person.friends().add(other.id());
                    other.friends().add(person.id());
                    friendships.add(new Friendship(person.id(), other.id()));
                }
            }
        }
        return friendships;
    }

    private static List<City> loadCities() {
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

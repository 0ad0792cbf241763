package dev.muster.core.sim;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.geo.Grid;
import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.sim.city.City;
import dev.muster.core.sim.city.CityPlan;
import dev.muster.core.sim.city.Offsets;
import dev.muster.core.sim.city.Polyline;
import dev.muster.core.sim.city.RoundTrip;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The people of the demo and the lab. Most live in Manchester and Paris and follow their streets, and the others stroll
 * in groups in cities around the world. Who they are is known at once. Where they are is known once {@link
 * #readStreets} has finished.
 */
final class Residents implements Mobility {
    static final Position OLD_TRAFFORD = new Position(53.46315, -2.29140);

    private static final Map<City, Double> SHARES = Map.of(City.MANCHESTER, 0.46, City.PARIS, 0.40);
    private static final int FRIENDS_CHOSEN = 4;
    private static final double SHARING = 0.92;
    private static final int USERS_PER_RIDER = 20;

    /** Enough that five are nearly always online and sharing. */
    private static final int GROUP_ABROAD = 18;

    private static final double GROUPS_SPREAD_METERS = 900;
    private static final Grid FINE = new Grid(7);
    private static final double STROLL_METERS = 35;

    private final long seed;
    private final Population population;
    private final Map<UserId, String> names = new LinkedHashMap<>();
    private final List<UserId> riders = new ArrayList<>();
    private final Map<UserId, RoundTrip> trips = new ConcurrentHashMap<>();
    private final CompletableFuture<List<Polyline>> approaches = new CompletableFuture<>();
    private final CompletableFuture<Void> placed = new CompletableFuture<>();
    private final Set<UserId> sharing = new HashSet<>();

    Residents(int users, long seed) {
        this.seed = seed;
        RandomGenerator random = new SplittableRandom(seed);
        List<Population.Person> people = new ArrayList<>();
        for (City city : City.values()) {
            for (int number = 1; number <= residentsOf(city, users); number++) {
                people.add(person(city.word(), number, city.centre()));
            }
            for (int number = 1; number <= residentsOf(city, users) / USERS_PER_RIDER; number++) {
                riders.add(new UserId(city.word() + "-rider-" + number));
            }
        }
        addPeopleAbroad(people, users - people.size(), random);
        population = Population.befriended(people, FRIENDS_CHOSEN, seed, random);
        for (Population.Person person : people) {
            names.put(person.id(), DisplayNames.of(names.size()));
            if (random.nextDouble() < SHARING) {
                sharing.add(person.id());
            }
        }
        Stream.of(riders, MatchDay.fans(users), GhostDrill.GHOSTS)
                .flatMap(List::stream)
                .forEach(other -> names.put(other, DisplayNames.of(names.size())));
        names.putAll(PhonePair.NAMES);
    }

    String nameOf(UserId user) {
        return requireNonNull(names.get(user));
    }

    boolean isSharing(UserId user) {
        return sharing.contains(user);
    }

    List<UserId> riderIds() {
        return riders;
    }

    /** Call it only once everybody has been {@link #placed}. */
    RoundTrip tripOf(UserId user) {
        return requireNonNull(trips.get(user));
    }

    Population population() {
        return population;
    }

    /** Returns the display name of each user and rider, and of the users whom the drills bring. */
    Map<UserId, String> names() {
        return names;
    }

    /** Starts to read the streets and plan everybody's journeys, on a thread of its own. */
    void readStreets() {
        Futures.when(
                CompletableFuture.runAsync(
                        () -> List.of(City.values()).forEach(this::place),
                        task -> DaemonThreads.named("streets").newThread(task).start()),
                placed::complete,
                failure -> {
                    placed.completeExceptionally(failure);
                    approaches.completeExceptionally(failure);
                });
    }

    /** Completes when everybody has a position. */
    CompletableFuture<Void> placed() {
        return placed;
    }

    /** Returns the routes by which a crowd reaches Old Trafford. */
    CompletableFuture<List<Polyline>> approaches() {
        return approaches;
    }

    @Override
    public @Nullable Movement of(Population.Person person, RandomGenerator random) {
        return sharing.contains(person.id()) ? movement(person.id()) : null;
    }

    @Override
    public Map<UserId, Movement> riders(RandomGenerator random) {
        Map<UserId, Movement> movements = new LinkedHashMap<>();
        riders.forEach(rider -> movements.put(rider, movement(rider)));
        return movements;
    }

    private Movement movement(UserId user) {
        return (at, elapsed) -> {
            RoundTrip trip = trips.get(user);
            return trip == null ? null : trip.at(at);
        };
    }

    private void place(City city) {
        RandomGenerator random = new SplittableRandom(seed);
        List<UserId> users =
                population.people().stream().map(Population.Person::id).toList();
        CityPlan plan = new CityPlan(
                city,
                residentsOf(city, users.size()),
                city == City.MANCHESTER ? List.of(OLD_TRAFFORD) : List.of(),
                seed);
        users.stream().filter(user -> livesIn(city, user)).forEach(user -> trips.put(user, plan.resident(random)));
        riders.stream().filter(rider -> livesIn(city, rider)).forEach(rider -> trips.put(rider, plan.rider(random)));
        if (city == City.MANCHESTER) {
            approaches.complete(plan.approaches());
        }
    }

    /** Gives each city a group, the largest first, and then goes round the larger ones again while people are left. */
    private void addPeopleAbroad(List<Population.Person> people, int count, RandomGenerator random) {
        List<Population.City> cities = Population.largestCities().stream()
                .filter(city -> !city.name().equals(City.PARIS.word()))
                .toList();
        Map<Population.City, Integer> sizes = new LinkedHashMap<>();
        int groups = Math.max(1, count / GROUP_ABROAD);
        for (int round = 0, given = 0;
                given < groups;
                round = (round + 1) % cities.get(0).weight()) {
            for (Population.City city : cities) {
                if (city.weight() > round && given < groups) {
                    sizes.merge(city, count * (given + 1) / groups - count * given / groups, Integer::sum);
                    given++;
                }
            }
        }
        sizes.forEach((city, size) -> {
            List<Position> squares = Stream.generate(
                            () -> FINE.centre(Offsets.around(city.centre(), GROUPS_SPREAD_METERS, random)))
                    .limit(Math.max(1, size / GROUP_ABROAD))
                    .toList();
            for (int index = 0; index < size; index++) {
                Population.Person person = person(city.name(), index + 1, squares.get(index * squares.size() / size));
                people.add(person);
                trips.put(person.id(), stroll(person.home(), random));
            }
        });
    }

    private static RoundTrip stroll(Position square, RandomGenerator random) {
        Polyline line = new Polyline(
                List.of(Offsets.around(square, STROLL_METERS, random), Offsets.around(square, STROLL_METERS, random)));
        return new RoundTrip(List.of(new RoundTrip.Leg(line, true)), 1, ofSeconds(random.nextLong(60, 600)), random);
    }

    private static Population.Person person(String city, int number, Position home) {
        return new Population.Person(new UserId(city + "-" + number), home, false, new ArrayList<>());
    }

    private static boolean livesIn(City city, UserId user) {
        return user.value().startsWith(city.word() + "-");
    }

    private static int residentsOf(City city, int users) {
        return (int) (users * requireNonNull(SHARES.get(city)));
    }
}

package dev.muster.maps;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the world's towns and districts, and the detailed cities' venues, by name or by position. Any thread may use it. */
public final class Gazetteer {
    /** A box up to this size may be named after a venue, and is otherwise named after the nearest district or town. */
    private static final double NEIGHBOURHOOD_KILOMETERS = 2;

    /** A box of this size or more is named after a whole city, even one whose centre is just outside it. */
    private static final double CITY_KILOMETERS = 12;

    private static final double VENUE_REACH_KILOMETERS = 0.3;
    private static final double FIRST_SEARCH_KILOMETERS = 10;
    private static final double FURTHEST_SEARCH_KILOMETERS = 2_600;
    private static final int MAX_SQUARES_READ = 400;
    private static final Comparator<Place> LARGEST = Comparator.comparingInt(Place::population);

    /** A place that a search found, and a label that tells it from its namesakes. */
    public record Match(Place place, String label) {}

    private final List<Place> places;

    /** The places in each square of one degree, largest first. */
    private final Map<Integer, List<Place>> squares = new HashMap<>();

    private final PlaceSearch search;

    Gazetteer() {
        PlaceFiles files = PlaceFiles.read();
        places = files.places();
        for (Place place : places) {
            squares.computeIfAbsent(square(floor(place.latitude()), floor(place.longitude())), any -> new ArrayList<>())
                    .add(place);
        }
        search = new PlaceSearch(files, this::nearest);
    }

    /**
     * Returns the best few matches, ignoring case, accents and punctuation. A country may follow the name, in words or
     * as its code. The first call builds an index, so keep it off the JavaFX thread.
     */
    public List<Match> search(String text) {
        return search.find(text);
    }

    /**
     * Returns the name that a person would give a box of this size: a venue or a district for a street-sized one, and
     * the city for a larger one. It is quick enough for the JavaFX thread.
     */
    public String nameFor(Bounds box) {
        return placeFor(box).map(Place::name).orElse("Open sea");
    }

    Optional<Place> placeFor(Bounds box) {
        double kilometers = box.kilometersAcross();
        Optional<Place> found;
        if (kilometers <= NEIGHBOURHOOD_KILOMETERS) {
            found = venueAt(box);
        } else if (kilometers < CITY_KILOMETERS) {
            found = largestIn(box);
        } else {
            found = Stream.concat(largestIn(box).stream(), citiesSpreadingInto(box))
                    .max(LARGEST);
        }
        return found.or(() -> nearest(box, place -> !place.kind().isVenue()));
    }

    /** Returns the places in a box, largest first if the box is large. The stream is lazy. */
    Stream<Place> within(Bounds box) {
        int south = floor(box.south());
        int north = floor(box.north());
        int west = floor(box.west());
        int east = floor(box.east());
        Predicate<Place> inside = place -> box.contains(place.latitude(), place.longitude());
        if (isLarge(box)) {
            return places.stream().filter(inside);
        }
        List<Place> found = new ArrayList<>();
        for (int row = south; row <= north; row++) {
            for (int column = west; column <= east; column++) {
                for (Place place : squares.getOrDefault(square(row, column), List.of())) {
                    if (inside.test(place)) {
                        found.add(place);
                    }
                }
            }
        }
        return found.stream();
    }

    /** Returns up to {@code limit} of the places in a box, largest first. */
    List<Place> largestIn(Bounds box, int limit) {
        return (isLarge(box) ? within(box) : within(box).sorted(LARGEST.reversed()))
                .limit(limit)
                .toList();
    }

    private Optional<Place> largestIn(Bounds box) {
        Stream<Place> settlements = within(box).filter(place -> !place.kind().isVenue());
        return isLarge(box) ? settlements.findFirst() : settlements.max(LARGEST);
    }

    /** Returns the stadium at a box, or failing that the station or landmark. */
    private Optional<Place> venueAt(Bounds box) {
        return within(box.union(Bounds.around(box.latitude(), box.longitude(), VENUE_REACH_KILOMETERS)))
                .filter(place -> place.kind().isVenue() && place.kind() != Place.Kind.SQUARE)
                .min(Comparator.comparing(Place::kind)
                        .thenComparingDouble(place -> place.kilometersTo(box.latitude(), box.longitude())));
    }

    /** A city is taken to be a disc with 10,000 people to the square kilometre, which is 17 km in radius for London. */
    private Stream<Place> citiesSpreadingInto(Bounds box) {
        Bounds reach = box.padded(box.kilometersAcross() / 2 + 25);
        return (isLarge(reach) ? within(reach).limit(50) : within(reach))
                .filter(place -> place.population() >= 100_000)
                .filter(place -> place.kilometersTo(
                                Math.max(box.south(), Math.min(box.north(), place.latitude())),
                                Math.max(box.west(), Math.min(box.east(), place.longitude())))
                        <= Math.sqrt(place.population() / 10_000.0 / Math.PI));
    }

    private Optional<Place> nearest(Bounds to, Predicate<Place> wanted) {
        for (double reach = FIRST_SEARCH_KILOMETERS; reach <= FURTHEST_SEARCH_KILOMETERS; reach *= 4) {
            Optional<Place> found = within(Bounds.around(to.latitude(), to.longitude(), reach))
                    .filter(wanted)
                    .min(Comparator.comparingDouble(place -> place.kilometersTo(to.latitude(), to.longitude())));
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    /** Whether reading the whole list, which is in order of size, is quicker than reading the box's squares. */
    private static boolean isLarge(Bounds box) {
        return (box.north() - box.south() + 1) * (box.east() - box.west() + 1) > MAX_SQUARES_READ;
    }

    private static int square(int row, int column) {
        return row * 1_000 + column;
    }

    private static int floor(double degrees) {
        return (int) Math.floor(degrees);
    }
}

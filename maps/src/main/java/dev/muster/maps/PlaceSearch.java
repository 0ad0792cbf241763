package dev.muster.maps;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Finds places by name, and labels them so that namesakes can be told apart. */
final class PlaceSearch {
    private static final int MAX_MATCHES = 20;
    private static final int WELL_KNOWN_POPULATION = 300_000;
    private static final int VENUE_RANKS_AS_POPULATION = 100_000;
    private static final List<String> COMPASS = List.of("N", "NE", "E", "SE", "S", "SW", "W", "NW");

    /** One way to write a place's name, normalized. */
    private record Spelling(String text, Place place) {}

    private final PlaceFiles files;
    private final BiFunction<Bounds, Predicate<Place>, Optional<Place>> nearest;
    private final Map<String, String> countryNames = new ConcurrentHashMap<>();
    private final Map<String, String> countryCodes = new HashMap<>();
    private final Map<String, List<Place>> byName = new HashMap<>();
    private final List<Spelling> index = new ArrayList<>();

    PlaceSearch(PlaceFiles files, BiFunction<Bounds, Predicate<Place>, Optional<Place>> nearest) {
        this.files = files;
        this.nearest = nearest;
    }

    /**
     * Whole names come first, then a name with its country, the places of a country of that name, names that start
     * with the text, and names with a later word that does. Within each, the largest come first.
     */
    List<Gazetteer.Match> find(String text) {
        String wanted = normalize(text);
        if (wanted.isEmpty()) {
            return List.of();
        }
        String laterWord = " " + wanted;
        buildIndexOnce();
        String country = countryCodes.get(wanted);
        List<Predicate<Spelling>> tests = List.of(
                spelling -> spelling.text.equals(wanted),
                spelling -> isNameAndWhereabouts(wanted, spelling),
                spelling -> spelling.place.country().equals(country),
                spelling -> spelling.text.startsWith(wanted),
                spelling -> spelling.text.contains(laterWord));
        return tests.stream()
                .flatMap(test -> index.stream().filter(test))
                .map(Spelling::place)
                .distinct()
                .limit(MAX_MATCHES)
                .map(place -> new Gazetteer.Match(place, place.name() + whereabouts(place)))
                .toList();
    }

    /** Returns the text in lower case without its accents, and with one space for each run of punctuation. */
    static String normalize(String text) {
        StringBuilder plain = new StringBuilder(text.length());
        boolean gap = false;
        String decomposed = Normalizer.normalize(text, Normalizer.Form.NFD);
        for (int i = 0; i < decomposed.length(); i++) {
            char letter = decomposed.charAt(i);
            if (Character.isLetterOrDigit(letter)) {
                plain.append(gap ? " " : "").append(Character.toLowerCase(letter));
                gap = false;
            } else if (Character.getType(letter) != Character.NON_SPACING_MARK) {
                gap = !plain.isEmpty();
            }
        }
        return plain.toString();
    }

    private boolean isNameAndWhereabouts(String wanted, Spelling spelling) {
        if (!wanted.startsWith(spelling.text) || !wanted.startsWith(" ", spelling.text.length())) {
            return false;
        }
        String rest = wanted.substring(spelling.text.length() + 1);
        Place place = spelling.place;
        return rest.equalsIgnoreCase(place.country())
                || (rest.equals("uk") && place.country().equals("GB"))
                || (rest.equals("usa") && place.country().equals("US"))
                || normalize(countryName(place.country())).startsWith(rest)
                || (" " + normalize(whereabouts(place))).contains(" " + rest);
    }

    /** Returns what follows the name in a label: ", Australia", or for a namesake ", Australia (20 km SW of Brisbane)". */
    private String whereabouts(Place place) {
        if (place.kind().isVenue()) {
            return " (" + place.kind().name().toLowerCase(Locale.ROOT) + ")"
                    + wellKnownCityNear(place).map(city -> ", " + city.name()).orElse("");
        }
        boolean hasNamesake = byName.getOrDefault(place.name(), List.of()).stream()
                .anyMatch(other -> other.country().equals(place.country())
                        && !other.kind().isVenue()
                        && !other.equals(place)
                        && other.population() * 3L > place.population());
        return ", " + countryName(place.country())
                + Optional.of(place)
                        .filter(any -> hasNamesake)
                        .flatMap(this::wellKnownCityNear)
                        .map(city -> " (" + directions(city, place) + ")")
                        .orElse("");
    }

    private Optional<Place> wellKnownCityNear(Place place) {
        return nearest.apply(
                place.point(),
                city -> city.population() >= WELL_KNOWN_POPULATION
                        && city.kind() != Place.Kind.DISTRICT
                        && !city.name().equals(place.name()));
    }

    private static String directions(Place from, Place to) {
        double east = from.degreesEastTo(to.longitude()) * Math.cos(Math.toRadians(from.latitude()));
        long eighths = Math.round(Math.atan2(east, to.latitude() - from.latitude()) / (Math.PI / 4));
        return Math.round(from.kilometersTo(to.latitude(), to.longitude())) + " km "
                + COMPASS.get(Math.floorMod(eighths, COMPASS.size())) + " of " + from.name();
    }

    private String countryName(String code) {
        return countryNames.computeIfAbsent(code, any -> new Locale("", code).getDisplayCountry(Locale.US));
    }

    /** The index is built by the first search, so that it does not delay the first picture. */
    private synchronized void buildIndexOnce() {
        if (!index.isEmpty()) {
            return;
        }
        List<Place> ranked = new ArrayList<>(files.places());
        ranked.sort(Comparator.comparingInt(place -> place.kind().isVenue() && place.kind() != Place.Kind.SQUARE
                ? -VENUE_RANKS_AS_POPULATION
                : -place.population()));
        for (Place place : ranked) {
            index.add(new Spelling(normalize(place.name()), place));
            String ascii = files.asciiNames().get(place.name());
            if (ascii != null) {
                index.add(new Spelling(normalize(ascii), place));
            }
            byName.computeIfAbsent(place.name(), name -> new ArrayList<>(1)).add(place);
        }
        for (String code : Locale.getISOCountries()) {
            countryCodes.put(normalize(countryName(code)), code);
        }
    }
}

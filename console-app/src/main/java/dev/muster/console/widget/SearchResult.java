package dev.muster.console.widget;

import dev.muster.maps.Basemap;
import dev.muster.maps.Bounds;
import dev.muster.maps.Gazetteer;
import dev.muster.maps.Place;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place that the map's search box found.
 *
 * @param isPoint whether it is one exact place, such as a venue, rather than a whole city
 * @param kilometers how far around it to show, at least
 */
public record SearchResult(String name, Bounds bounds, boolean isPoint, double kilometers) {
    private static final double CITY_KILOMETERS = 12;
    private static final double PLACE_KILOMETERS = 1.2;
    private static final Pattern DEGREES =
            Pattern.compile("\\s*([-+]?\\d{1,2}(?:\\.\\d+)?)°?(?:\\s*[,;]\\s*|\\s+)([-+]?\\d{1,3}(?:\\.\\d+)?)°?\\s*");

    public SearchResult(String name, Bounds bounds, boolean isPoint) {
        this(name, bounds, isPoint, isPoint ? PLACE_KILOMETERS : CITY_KILOMETERS);
    }

    /**
     * Returns the point if the text is a latitude and longitude, and otherwise the matching places. It waits for the
     * basemap, so keep it off the JavaFX thread.
     */
    public static List<SearchResult> search(String text, CompletableFuture<Basemap> basemap) {
        Matcher degrees = DEGREES.matcher(text);
        if (degrees.matches()) {
            double latitude = Double.parseDouble(degrees.group(1));
            double longitude = Double.parseDouble(degrees.group(2));
            return Math.abs(latitude) > 90 || Math.abs(longitude) > 180
                    ? List.of()
                    : List.of(
                            new SearchResult(text.strip(), new Bounds(latitude, longitude, latitude, longitude), true));
        }
        return basemap.join().gazetteer().search(text).stream()
                .map(SearchResult::of)
                .toList();
    }

    private static SearchResult of(Gazetteer.Match match) {
        Place place = match.place();
        return place.kind().isVenue()
                ? new SearchResult(match.label(), place.point(), true)
                : new SearchResult(match.label(), place.point(), false, place.viewKilometers());
    }

    public static Optional<Gazetteer> gazetteer(CompletableFuture<Basemap> basemap) {
        return Optional.of(basemap)
                .filter(loading -> loading.isDone() && !loading.isCompletedExceptionally())
                .map(loaded -> loaded.join().gazetteer());
    }

    public Bounds viewBounds() {
        return bounds.padded(kilometers);
    }

    @Override
    public String toString() {
        return name;
    }
}

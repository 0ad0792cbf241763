package dev.muster.console.widget;

import dev.muster.maps.Basemap;
import dev.muster.maps.Bounds;
import dev.muster.maps.Gazetteer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place that the map's search box found.
 *
 * @param isPoint whether it is one exact place, such as a venue, rather than a whole city
 */
public record SearchResult(String name, Bounds bounds, boolean isPoint) {
    private static final double CITY_KILOMETERS = 30;
    private static final double PLACE_KILOMETERS = 6;
    private static final Pattern DEGREES =
            Pattern.compile("\\s*([-+]?\\d{1,2}(?:\\.\\d+)?)°?(?:\\s*[,;]\\s*|\\s+)([-+]?\\d{1,3}(?:\\.\\d+)?)°?\\s*");

    /**
     * Returns the point if the text is a latitude and longitude, and otherwise the matching cities. No city matches
     * until the basemap has loaded.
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
        return gazetteer(basemap).stream()
                .flatMap(gazetteer -> gazetteer.search(text).stream())
                .map(match -> new SearchResult(
                        match.label(),
                        match.place().point(),
                        match.place().kind().isVenue()))
                .toList();
    }

    public static Optional<Gazetteer> gazetteer(CompletableFuture<Basemap> basemap) {
        return Optional.of(basemap)
                .filter(loading -> loading.isDone() && !loading.isCompletedExceptionally())
                .map(loaded -> loaded.join().gazetteer());
    }

    public Bounds viewBounds() {
        return bounds.padded(isPoint ? PLACE_KILOMETERS : CITY_KILOMETERS);
    }

    @Override
    public String toString() {
        return name;
    }
}

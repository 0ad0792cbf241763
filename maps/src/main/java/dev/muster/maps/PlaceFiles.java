package dev.muster.maps;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The built-in places: the world's, largest first, and then those of the detailed cities.
 *
 * @param asciiNames the spelling in plain letters, of each name that has another
 */
record PlaceFiles(List<Place> places, Map<String, String> asciiNames) {
    static PlaceFiles read() {
        PlaceFiles files = new PlaceFiles(new ArrayList<>(), new HashMap<>());
        files.readWorld();
        for (DetailedCity city : DetailedCity.values()) {
            files.readCity(city);
        }
        return files;
    }

    private void readWorld() {
        Map<String, String> countries = new HashMap<>();
        Map<String, Place.Kind> kinds = new HashMap<>();
        // The file has no quoting, and a name may hold a quotation mark.
        try (CsvReader<CsvRecord> rows = CsvReader.builder()
                .fieldSeparator('\t')
                .quoteCharacter('\0')
                .ofCsvRecord(new InputStreamReader(VectorLayerReader.open("basemap/gazetteer.tsv.gz"), UTF_8))) {
            rows.skipLines(1);
            for (CsvRecord row : rows) {
                places.add(new Place(
                        row.getField(0),
                        kinds.computeIfAbsent(row.getField(6), Place.Kind::of),
                        countries.computeIfAbsent(row.getField(2), code -> code),
                        Integer.parseInt(row.getField(5)),
                        NumberInput.parseDouble(row.getField(3), true),
                        NumberInput.parseDouble(row.getField(4), true)));
                if (!row.getField(1).isEmpty()) {
                    asciiNames.put(row.getField(0), row.getField(1));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Adds a city's venues, and those of its districts and towns that the world's list lacks. */
    private void readCity(DetailedCity city) {
        Bounds around = city.bounds.padded(0);
        List<String> known = places.stream()
                .filter(place -> around.contains(place.latitude(), place.longitude()))
                .map(place -> PlaceSearch.normalize(place.name()))
                .toList();
        VectorLayer points = VectorLayerReader.read(city.resource("places"));
        for (int feature = 0; feature < points.size(); feature++) {
            Place.Kind kind = Place.Kind.of(points.kind(feature));
            if (kind.isVenue() || !known.contains(PlaceSearch.normalize(points.name(feature)))) {
                int point = points.firstPoint(points.firstPart(feature));
                places.add(new Place(
                        points.name(feature),
                        kind,
                        city.country,
                        0,
                        Mercator.latitude(points.y(point)),
                        Mercator.longitude(points.x(point))));
            }
        }
    }
}

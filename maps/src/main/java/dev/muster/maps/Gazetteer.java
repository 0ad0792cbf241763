package dev.muster.maps;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the world's cities by name or by position. They are held largest first. */
public final class Gazetteer {
    private static final int MAX_MATCHES = 8;

    private record IndexedCity(City city, List<String> spellings) {}

    private final List<IndexedCity> index;

    Gazetteer() {
        try (CsvReader<NamedCsvRecord> rows = CsvReader.builder().ofNamedCsvRecord(Basemap.open("cities.csv"))) {
            index = rows.stream().map(Gazetteer::parse).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Returns the cities that match, ignoring case, accents and punctuation. Exact names come first, then names that
     * start with the text, and then matches on the country or on a later word.
     */
    public List<City> search(String text) {
        String wanted = normalize(text);
        Stream<Predicate<String>> tests = Stream.of(
                spelling -> spelling.startsWith(wanted + "|"),
                spelling -> spelling.replace('|', ' ').startsWith(wanted),
                spelling -> spelling.contains("|" + wanted) || spelling.contains(" " + wanted));
        return wanted.isEmpty()
                ? List.of()
                : tests.flatMap(test -> index.stream()
                                .filter(indexed -> indexed.spellings().stream().anyMatch(test)))
                        .map(IndexedCity::city)
                        .distinct()
                        .limit(MAX_MATCHES)
                        .toList();
    }

    /** Returns the city to name a box after: the largest inside it, or else the nearest to its centre. */
    public City cityFor(Bounds box) {
        double longitudeScale = Math.cos(Math.toRadians(box.latitude()));
        return cities().filter(city -> box.contains(city.latitude(), city.longitude()))
                .findFirst()
                .or(() -> cities().min(Comparator.comparingDouble(city -> {
                    double north = city.latitude() - box.latitude();
                    double east = Math.IEEEremainder(city.longitude() - box.longitude(), 360) * longitudeScale;
                    return north * north + east * east;
                })))
                .orElseThrow();
    }

    Stream<City> cities() {
        return index.stream().map(IndexedCity::city);
    }

    private static IndexedCity parse(NamedCsvRecord row) {
        City city = new City(
                row.getField("name"),
                row.getField("country"),
                Long.parseLong(row.getField("population")),
                Double.parseDouble(row.getField("lat")),
                Double.parseDouble(row.getField("lon")));
        String country = "|" + normalize(city.country());
        return new IndexedCity(
                city,
                Stream.of(city.name(), row.getField("name_ascii"))
                        .distinct()
                        .map(name -> normalize(name) + country)
                        .toList());
    }

    private static final Pattern MARKS = Pattern.compile("\\p{M}");
    private static final Pattern GAPS = Pattern.compile("[^\\p{L}\\p{N}]+");

    private static String normalize(String text) {
        String bare =
                MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFD)).replaceAll("");
        return GAPS.matcher(bare).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
    }
}

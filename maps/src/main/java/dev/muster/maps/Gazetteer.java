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

/** The world's places, largest first. */
public final class Gazetteer {
    private static final int MOST_MATCHES = 8;

    private record Entry(Place place, List<String> spellings) {}

    private final List<Entry> entries;

    Gazetteer() {
        try (CsvReader<NamedCsvRecord> rows = CsvReader.builder().ofNamedCsvRecord(Atlas.open("cities.csv"))) {
            entries = rows.stream().map(Gazetteer::entry).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ignores case, accents and punctuation. A whole name comes first, then one that starts so, then a country's places. */
    public List<Place> search(String text) {
        String wanted = plain(text);
        Stream<Predicate<String>> tests = Stream.of(
                spelling -> spelling.startsWith(wanted + "|"),
                spelling -> spelling.replace('|', ' ').startsWith(wanted),
                spelling -> spelling.contains("|" + wanted) || spelling.contains(" " + wanted));
        return wanted.isEmpty()
                ? List.of()
                : tests.flatMap(test -> entries.stream()
                                .filter(entry -> entry.spellings().stream().anyMatch(test)))
                        .map(Entry::place)
                        .distinct()
                        .limit(MOST_MATCHES)
                        .toList();
    }

    /** The largest place in a box, or else the one nearest to its middle. */
    public Place namesake(Bounds box) {
        double squeeze = Math.cos(Math.toRadians(box.latitude()));
        return places().filter(place -> box.contains(place.latitude(), place.longitude()))
                .findFirst()
                .or(() -> places().min(Comparator.comparingDouble(place -> {
                    double north = place.latitude() - box.latitude();
                    double east = Math.IEEEremainder(place.longitude() - box.longitude(), 360) * squeeze;
                    return north * north + east * east;
                })))
                .orElseThrow();
    }

    Stream<Place> places() {
        return entries.stream().map(Entry::place);
    }

    private static Entry entry(NamedCsvRecord row) {
        Place place = new Place(
                row.getField("name"),
                row.getField("country"),
                Long.parseLong(row.getField("population")),
                Double.parseDouble(row.getField("lat")),
                Double.parseDouble(row.getField("lon")));
        String country = "|" + plain(place.country());
        return new Entry(
                place,
                Stream.of(place.name(), row.getField("name_ascii"))
                        .distinct()
                        .map(name -> plain(name) + country)
                        .toList());
    }

    private static final Pattern MARKS = Pattern.compile("\\p{M}");
    private static final Pattern GAPS = Pattern.compile("[^\\p{L}\\p{N}]+");

    private static String plain(String text) {
        String bare =
                MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFD)).replaceAll("");
        return GAPS.matcher(bare).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
    }
}

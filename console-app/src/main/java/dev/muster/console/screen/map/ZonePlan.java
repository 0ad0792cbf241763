package dev.muster.console.screen.map;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.core.text.Json;
import dev.muster.maps.SourceFeature;
import dev.muster.styles.Tone;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The zones that an overlay's features would become. Polygons that share a name become the parts of one zone.
 *
 * @param notAreas the features that are not polygons, in words
 * @param unnamed the polygons that lack the naming property, in words
 */
record ZonePlan(List<Zone> zones, List<String> notAreas, List<String> unnamed) {
    /** The choice of name that every feature has. */
    static final String BY_NUMBER = "The file's name and a number";

    private static final int MAX_CHOICES = 100;
    private static final int MAX_LISTED = 5;
    private static final Pattern NUMBER = Pattern.compile("[-+\\d.E]+");
    private static final List<String> USUAL_NAMES = List.of("name", "title", "zone");

    record Zone(String name, List<SourceFeature> parts) {
        /** Parses the coordinates, so keep it off the JavaFX thread. */
        JsonNode geoJson() {
            ObjectNode geometry = JsonNodeFactory.instance.objectNode().put("type", "MultiPolygon");
            ArrayNode polygons = geometry.putArray("coordinates");
            for (SourceFeature part : parts) {
                JsonNode coordinates = Json.read(part.coordinates(), JsonNode.class);
                if (part.type().equals("Polygon")) {
                    polygons.add(coordinates);
                } else {
                    coordinates.forEach(polygons::add);
                }
            }
            return geometry;
        }
    }

    /** Returns what can name the polygons, the likeliest first: a usual property, words before numbers, and then what tells most apart. */
    static List<String> namings(List<SourceFeature> features) {
        Map<String, Set<String>> values = new LinkedHashMap<>();
        features.stream()
                .filter(SourceFeature::isArea)
                .forEach(feature -> feature.properties()
                        .forEach((key, value) -> values.computeIfAbsent(key, first -> new HashSet<>())
                                .add(value)));
        Stream<String> properties = values.entrySet().stream()
                .sorted(Comparator.<Map.Entry<String, Set<String>>, Boolean>comparing(property ->
                                !USUAL_NAMES.contains(property.getKey().toLowerCase(Locale.ROOT)))
                        .thenComparing(property -> property.getValue().stream().allMatch(NUMBER.asMatchPredicate()))
                        .thenComparingInt(property -> -property.getValue().size()))
                .map(Map.Entry::getKey)
                .limit(MAX_CHOICES);
        return Stream.concat(properties, Stream.of(BY_NUMBER)).toList();
    }

    /** {@code naming} is one of the {@link #namings}. */
    static ZonePlan of(String fileName, List<SourceFeature> features, String naming) {
        String stem = fileName.replaceFirst("(?i)(\\.(geo)?json)?(\\.gz)?$", "");
        Map<String, List<SourceFeature>> byName = new LinkedHashMap<>();
        List<String> notAreas = new ArrayList<>();
        List<String> unnamed = new ArrayList<>();
        for (SourceFeature feature : features) {
            String own = feature.properties().get(naming);
            String name = naming.equals(BY_NUMBER) ? stem + "-" + feature.number() : own;
            String words = own == null ? "feature " + feature.number() : own;
            if (!feature.isArea()) {
                notAreas.add(words + " (" + (feature.type().isEmpty() ? "no geometry" : feature.type()) + ")");
            } else if (name == null) {
                unnamed.add(words);
            } else {
                byName.computeIfAbsent(name, first -> new ArrayList<>()).add(feature);
            }
        }
        return new ZonePlan(
                byName.entrySet().stream()
                        .map(zone -> new Zone(zone.getKey(), zone.getValue()))
                        .toList(),
                notAreas,
                unnamed);
    }

    /** Says what saving would do, given the zones that exist. */
    List<Status> notes(Set<String> existing) {
        List<String> names = zones.stream().map(Zone::name).toList();
        List<String> repeated = zones.stream()
                .filter(zone -> zone.parts().size() > 1)
                .map(zone -> zone.name() + " (" + zone.parts().size() + " features)")
                .toList();
        return Stream.of(
                        note(
                                Tone.GOOD,
                                "New",
                                names.stream()
                                        .filter(name -> !existing.contains(name))
                                        .toList()),
                        note(
                                Tone.WARNING,
                                "Existing zones that will be replaced",
                                names.stream().filter(existing::contains).toList()),
                        note(Tone.NEUTRAL, "Names that repeat, each saved as one zone of several parts", repeated),
                        note(Tone.NEUTRAL, "Left out, as they are not polygons", notAreas),
                        note(Tone.WARNING, "Left out, as they lack that property", unnamed))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Status> note(Tone tone, String what, List<String> items) {
        String listed = items.stream().limit(MAX_LISTED).collect(Collectors.joining(", "));
        String rest = items.size() > MAX_LISTED ? " and " + Formats.count(items.size() - MAX_LISTED) + " more" : "";
        return Optional.of(new Status(tone, what + ": " + listed + rest + ".")).filter(any -> !items.isEmpty());
    }
}

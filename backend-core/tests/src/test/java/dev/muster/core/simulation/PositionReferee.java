package dev.muster.core.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.geo.Distance;
import dev.muster.core.geo.Grid;
import dev.muster.core.model.Position;
import dev.muster.core.nearby.Sharing;
import dev.muster.core.riders.Ping;
import dev.muster.core.text.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Checks that a coarse viewer learns no more than the cell, and that positions reach the durable store only as history
 * that the user asked for.
 */
final class PositionReferee {
    private static final Set<String> DURABLE_WRITES = Set.of("save", "patch", "put", "add");

    /** Matches the latitude of any simulated position, but not the seconds of a timestamp or a duration. */
    private static final Pattern LATITUDE = Pattern.compile("(?<![T\\d]|\\d:)51\\.[45]\\d{6}");

    private final Scenario scenario;
    private final boolean historyAllowed;
    private final Map<String, List<Position>> stored = new HashMap<>();
    private final Set<String> askedForHistory = new HashSet<>();
    private final Map<List<Object>, JsonNode> lastSent = new HashMap<>();

    PositionReferee(Scenario scenario, boolean historyAllowed) {
        this.scenario = scenario;
        this.historyAllowed = historyAllowed;
    }

    void applied(String method, Object[] arguments) {
        if (method.equals("share") && ((Sharing) arguments[1]).history()) {
            askedForHistory.add(arguments[0].toString());
        } else if (method.equals("put") && arguments.length > 1 && arguments[1] instanceof Position position) {
            stored.computeIfAbsent(arguments[0].toString(), none -> new ArrayList<>())
                    .add(position);
        } else if (DURABLE_WRITES.contains(method)
                && !isOfRiders(arguments[0])
                && LATITUDE.matcher(Json.write(arguments).replaceAll("seconds\\W+[\\d.]+", ""))
                        .find()) {
            scenario.require(
                    historyAllowed && askedForHistory.contains(arguments[0].toString()),
                    "With history off, no position is durable",
                    method,
                    arguments[0]);
        }
    }

    /** A coarse entry must be the same for every position in its cell, and must be sent only when it changes. */
    void sent(ConnectionRecord viewer, JsonNode frame) {
        frame.path("gone").forEach(user -> lastSent.remove(List.of(viewer, user.asText())));
        long before = 0;
        for (JsonNode near : frame.path("friends")) {
            long meters = near.get("meters").asLong();
            scenario.require(meters >= before, "A frame is in the order of the distances that it shows", viewer, frame);
            before = meters;
            JsonNode last = lastSent.put(List.of(viewer, near.get("user").asText()), near);
            if (near.get("precision").asText().equals("coarse")) {
                Position shown = new Position(
                        near.get("latitude").asDouble(), near.get("longitude").asDouble());
                scenario.require(
                        shown.equals(Grid.COARSE.centre(shown))
                                && !near.equals(last)
                                && stored.get(viewer.user).stream()
                                        .anyMatch(own -> Math.round(Distance.meters(own, shown)) == meters),
                        "A coarse viewer learns only the cell",
                        viewer,
                        near);
            }
        }
    }

    /** Riders are exempt, because their positions are meant to be durable. */
    private static boolean isOfRiders(Object subject) {
        return subject instanceof Ping
                || (subject instanceof List<?> batch && batch.stream().allMatch(Ping.class::isInstance));
    }
}

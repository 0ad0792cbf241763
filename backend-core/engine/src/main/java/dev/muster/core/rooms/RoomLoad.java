package dev.muster.core.rooms;

import dev.muster.core.model.RoomName;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How busy a room is.
 *
 * @param members over the whole fleet
 * @param changes joins, changes of state and leavings
 * @param pushes frames sent
 */
public record RoomLoad(int members, double changes, double pushes) {
    public static final int LISTED = 10;

    /** Every host knows all the members, and counts only its own changes and pushes. */
    public RoomLoad plus(RoomLoad other) {
        return new RoomLoad(Math.max(members, other.members), changes + other.changes, pushes + other.pushes);
    }

    /** The few with the most pushes, and then the most members, in that order. */
    public static Map<RoomName, RoomLoad> busiest(Stream<Map.Entry<RoomName, RoomLoad>> parts) {
        Map<RoomName, RoomLoad> busiest = new LinkedHashMap<>();
        parts
                .filter(room -> room.getValue().members() > 0)
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, RoomLoad::plus))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<RoomName, RoomLoad>comparingByValue(Comparator.comparingDouble(RoomLoad::pushes)
                                .thenComparingInt(RoomLoad::members)
                                .reversed())
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(LISTED)
                .forEach(room -> busiest.put(room.getKey(), room.getValue()));
        return busiest;
    }

    RoomLoad perSecond(double seconds) {
        return new RoomLoad(members, changes / seconds, pushes / seconds);
    }
}

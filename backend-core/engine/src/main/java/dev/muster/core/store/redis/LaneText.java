package dev.muster.core.store.redis;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.geo.Box;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.IndexedPosition;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.riders.Tags;
import dev.muster.core.text.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How riders are written in a lane's keys, and in the arguments of its scripts. */
final class LaneText {
    /** A score holds 53 bits exactly, and the low 52 of an H3 index tell the cells of a resolution apart. */
    private static final long SCORE_BITS = (1L << 52) - 1;

    /** The upper bits that every H3 index has at the counted resolution. */
    private static final long COUNTED_HEADER = (1L << 59) | ((long) RiderLane.COUNTED_AT << 52);

    private static final Box WORLD = new Box(-180, -90, 180, 90);

    private LaneText() {}

    /** A ping as the arguments that {@code lane.lua} expects. */
    static Stream<Object> fields(Ping ping) {
        List<Long> cells = ping.online() && ping.location() != null
                ? ping.location().cells()
                : Collections.nCopies(IndexedPosition.RESOLUTIONS.size(), 0L);
        return Stream.concat(
                Stream.of(
                        ping.rider(),
                        Json.write(ping),
                        ping.at().toEpochMilli(),
                        ping.online() ? ping.onlineUntil().toEpochMilli() : 0),
                cells.stream().map(cell -> score(cell, ping.busy())));
    }

    static Ping ping(String text) {
        return Json.read(text, Ping.class);
    }

    static List<Ping> pings(ScriptReply texts) {
        return texts.texts().stream().map(LaneText::ping).toList();
    }

    /** Those under which an index has the riders that a search asks for. */
    static Stream<Long> scores(RiderLane.Search search) {
        Stream<Long> free = search.cells().stream().map(cell -> score(cell, false));
        return search.filter().busyToo()
                ? Stream.concat(free, search.cells().stream().map(cell -> score(cell, true)))
                : free;
    }

    /** As {@code search-lane.lua} expects. Most searches have none, and each argument costs time in every lane. */
    static String filter(RiderLane.Filter filter) {
        return filter.tags().isEmpty() && filter.within() == null
                ? ""
                : set(filter.tags()) + " " + RiderLane.FEW_TAGGED + " "
                        + requireNonNullElse(filter.within(), WORLD).toString().replace(',', ' ');
    }

    /** Riders by cell, from the counts by score. Those with no position are left out. */
    static Map<Long, Long> counts(Map<String, String> byScore) {
        return byScore.entrySet().stream()
                .filter(count -> !count.getKey().equals("0"))
                .collect(Collectors.toMap(
                        count -> COUNTED_HEADER | Math.abs(Long.parseLong(count.getKey())),
                        count -> Long.parseLong(count.getValue()),
                        Long::sum));
    }

    /** A queued crossing or late fix. It is removed by its text, so a change to the JSON of those records needs a migration. */
    static String entry(UserId rider, Object value) {
        return rider + "\t" + Json.write(value);
    }

    static <T> T valueOf(String entry, Class<T> type) {
        return Json.read(entry.substring(entry.indexOf('\t') + 1), type);
    }

    /** As {@code tags.lua} writes one. */
    static String set(Tags tags) {
        return tags.isEmpty() ? "," : "," + tags + ",";
    }

    /** From a rider's version and set. */
    static Tags tagsIn(String stored) {
        return Tags.parse(stored.substring(stored.indexOf(',')));
    }

    private static long score(long cell, boolean busy) {
        return (busy ? -1 : 1) * (cell & SCORE_BITS);
    }
}

package dev.muster.core.ops;

import static dev.muster.core.auth.Role.OPERATOR;
import static dev.muster.core.auth.Role.SUPPORT;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import dev.muster.core.riders.DroppedReport;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.riders.Shifts;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an {@link Inspector} sees of riders. Support may see who is online and for how long, but not where. */
public interface RiderQueries {
    int FINEST = RiderLane.COUNTED_AT;
    int LISTED = 200;
    int NEAREST = 10;
    int NEAREST_METERS = 50_000;
    String FIRST_DAY = "The first date; by default the last";
    String LAST_DAY = "The last date; by default today";
    String TAGS = "Only riders who have all of these, with commas between";
    String ZONE = "Only riders who are in this zone";
    String STATUS = "Only riders who are online (free), or busy";

    /**
     * Who is online, without their positions.
     *
     * @param unsaved pings that have yet to reach the durable store, and so active time
     * @param restoring whether riders are missing because the live store was emptied
     * @param latest the {@link #LISTED} whose pings are newest
     */
    @SchemaName(value = "OnlineRiders", alias = "RiderDeskOnline")
    record OnlineRiders(Instant at, long online, long unsaved, boolean restoring, List<OnlineRider> latest) {}

    /** {@code positionAt} is null if no position is known. A node of the first release gives nothing after {@code onlineUntil}. */
    @SchemaName(value = "OnlineRider", alias = "RiderDeskListed")
    record OnlineRider(
            UserId rider,
            Instant lastPingAt,
            Instant onlineUntil,
            @Nullable RiderStatus status,
            @Nullable Instant positionAt,
            @Nullable Double accuracy,
            @Nullable List<String> tags) {}

    /**
     * The online riders who match a filter.
     *
     * @param latest the {@link #LISTED} whose pings are newest
     * @param more whether others match too, or may: a fleet of over 160,000 online riders is not searched to its end
     */
    @SchemaName("MatchingRiders")
    record MatchingRiders(Instant at, List<OnlineRider> latest, boolean more) {}

    /** One rider, without their position or zones. {@code dropped} are their phone's latest reports that changed nothing. */
    @SchemaName("RiderPage")
    record RiderPage(
            UserId rider,
            RiderStatus status,
            @Nullable Instant lastPingAt,
            @Nullable Instant onlineUntil,
            @Nullable Instant positionAt,
            @Nullable Double accuracy,
            List<String> tags,
            List<DroppedReport> dropped) {}

    /** A rider's saved active time as shifts, in the deployment's time zone. */
    @SchemaName("ShiftSheet")
    record ShiftSheet(LocalDate from, LocalDate to, ZoneId zone, List<Shifts.Shift> shifts) {}

    @SchemaName(value = "NearRider", alias = "RiderDeskClose")
    record NearRider(
            UserId rider,
            long meters,
            Position position,
            Instant lastPingAt,
            @Nullable Instant positionAt,
            @Nullable Double accuracy) {}

    @SchemaName(value = "NearRiders", alias = "RiderDeskClosest")
    record NearRiders(List<NearRider> riders) {}

    /**
     * The riders in one H3 cell. A {@code diffuse} cell is coarser than was asked for, and counts only the riders whose
     * own cells had too few to show.
     */
    @SchemaName(value = "RiderHexagon", alias = "RiderDeskHexagon")
    record Hexagon(String cell, long riders, boolean diffuse, List<Position> outline) {}

    @SchemaName(value = "RiderHexagons", alias = "RiderDeskHexagons")
    record Hexagons(List<Hexagon> hexagons) {}

    @SchemaName(value = "TimesheetDay", alias = "RiderDeskDay")
    record Day(UserId rider, LocalDate date, long seconds) {}

    /**
     * Active time in the deployment's zone.
     *
     * @param next the last rider of this page, to pass as {@code after}; null on the last
     * @param everPinged for one rider, whether any ping of that id is known; null for a page of riders
     */
    @SchemaName(value = "Timesheet", alias = "RiderDeskTimesheet")
    record Timesheet(
            LocalDate from,
            LocalDate to,
            ZoneId zone,
            List<Day> days,
            @Nullable UserId next,
            @Nullable Boolean everPinged) {
        /** For a spreadsheet, under a header. */
        public List<List<String>> rows() {
            return Stream.concat(
                            Stream.of(List.of("rider", "date", "seconds")),
                            days.stream()
                                    .map(day -> List.of(
                                            day.rider().value(), day.date().toString(), Long.toString(day.seconds()))))
                    .toList();
        }
    }

    @OpsEndpoint(
            at = "GET /v1/ops/riders",
            role = SUPPORT,
            summary = "Count the online riders, and list those who pinged last")
    CompletableFuture<OnlineRiders> online();

    @OpsEndpoint(at = "GET /v1/ops/nearest", role = OPERATOR, summary = "Find the riders nearest to a point")
    CompletableFuture<NearRiders> nearest(
            Position from,
            @Param(value = "tags", about = TAGS) @Nullable String tags,
            @Param(value = "zone", about = ZONE) @Nullable ZoneName zone);

    default CompletableFuture<NearRiders> nearest(Position from) {
        return nearest(from, null, null);
    }

    @OpsEndpoint(
            at = "GET /v1/ops/matching-riders",
            role = SUPPORT,
            summary = "List the online riders who have some tags or a status")
    CompletableFuture<MatchingRiders> matching(
            @Param(value = "tags", about = TAGS) @Nullable String tags,
            @Param(value = "status", about = STATUS) @Nullable RiderStatus status);

    @OpsEndpoint(at = "GET /v1/ops/zones/{zone}/riders", role = OPERATOR, summary = "List the online riders in a zone")
    CompletableFuture<MatchingRiders> inZone(
            @Param("zone") ZoneName zone,
            @Param(value = "tags", about = TAGS) @Nullable String tags,
            @Param(value = "status", about = STATUS) @Nullable RiderStatus status);

    @OpsEndpoint(
            at = "GET /v1/ops/riders/{id}",
            role = SUPPORT,
            summary = "Give a rider's status, tags and dropped reports")
    CompletableFuture<RiderPage> page(@Param("id") UserId rider);

    @OpsEndpoint(
            at = "GET /v1/ops/riders/{id}/shifts",
            role = SUPPORT,
            summary = "Give a rider's saved active time as shifts")
    CompletableFuture<ShiftSheet> shifts(
            @Param("id") UserId rider,
            @Param(value = "from", about = FIRST_DAY) @Nullable LocalDate from,
            @Param(value = "to", about = LAST_DAY) @Nullable LocalDate to);

    /** Fullest first. No cell has fewer than {@link Heatmap#MIN_USERS}. */
    @OpsEndpoint(at = "GET /v1/ops/hexagons", role = OPERATOR, summary = "Count the online riders by H3 cell")
    CompletableFuture<Hexagons> hexagons(
            @Param(value = "resolution", about = "Of H3, from 1 to 7", byDefault = FINEST, max = FINEST)
                    int resolution);

    /** Every day of the range. Without {@code to} it ends today, and without {@code from} it is one day. */
    @OpsEndpoint(
            at = "GET /v1/ops/riders/{id}/active-time",
            role = SUPPORT,
            summary = "Give a rider's saved active time")
    CompletableFuture<Timesheet> timesheet(
            @Param("id") UserId rider,
            @Param(value = "from", about = FIRST_DAY) @Nullable LocalDate from,
            @Param(value = "to", about = LAST_DAY) @Nullable LocalDate to);

    /** For a page of riders, the days on which each had any active time. */
    @OpsEndpoint(
            at = "GET /v1/ops/active-time",
            role = SUPPORT,
            summary = "Page through every rider's saved active time")
    CompletableFuture<Timesheet> timesheets(
            @Param(value = "from", about = FIRST_DAY) @Nullable LocalDate from,
            @Param(value = "to", about = LAST_DAY) @Nullable LocalDate to,
            @Param(value = "after", about = "The next of the page before") @Nullable UserId after);

    /** Every page, sorted by rider and date. {@code progress} is told how many days have been found so far. */
    default CompletableFuture<Timesheet> report(
            @Nullable LocalDate from, @Nullable LocalDate to, IntConsumer progress) {
        return timesheets(from, to, null).thenCompose(first -> collect(first, new ArrayList<>(), progress));
    }

    private CompletableFuture<Timesheet> collect(Timesheet page, List<Day> days, IntConsumer progress) {
        days.addAll(page.days());
        if (page.next() == null) {
            days.sort(Comparator.comparing(Day::rider).thenComparing(Day::date));
            return completedFuture(new Timesheet(page.from(), page.to(), page.zone(), days, null, null));
        }
        progress.accept(days.size());
        return timesheets(page.from(), page.to(), page.next()).thenCompose(next -> collect(next, days, progress));
    }
}

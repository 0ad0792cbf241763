package dev.muster.core.ops.direct;

import static java.time.Duration.ofMillis;

import dev.muster.core.model.Cause;
import dev.muster.core.model.WireEnum;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.ops.Fanout;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.LeaseStats;
import dev.muster.core.report.AccountSample;
import dev.muster.core.report.FriendSample;
import dev.muster.core.report.NodeReport;
import dev.muster.core.report.Reporter;
import dev.muster.core.rooms.RoomLoad;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.threads.ChannelTraffic;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Adds up the reports of the living nodes. */
record ReportTotals(List<NodeReport> reports) {
    FleetView.Load sum(Duration lease) {
        Map<String, CellLoad> cells = merge(NodeReport::cells, CellLoad::plus);
        ToDoubleFunction<Count> lastMinute = count ->
                reports.stream().mapToLong(report -> report.lastMinute(count)).sum();
        AccountSample.Sum accounts =
                AccountSample.sum(reports.stream().map(NodeReport::accounts).toList());
        FleetView.Totals totals = new FleetView.Totals(
                accounts.online(),
                accounts.away(),
                accounts.estimated(),
                level(Level.CONNECTIONS),
                cells.values().stream().mapToLong(CellLoad::users).sum(),
                perSecond(Count.HEARTBEATS),
                perSecond(Count.PUSHES),
                level(Level.UNSAVED),
                accounts.estimated() ? accounts.margin() : null,
                reports.stream()
                                .anyMatch(
                                        report -> Objects.equals(report.terms().events(), true))
                        ? level(Level.EVENTS_WAITING)
                        : null);
        Fanout fanout = new Fanout(
                funnel(this::perSecond),
                funnel(lastMinute),
                delay(merge(NodeReport::delayMillis, Long::sum)),
                level(Level.SLOW_READERS),
                locations(this::perSecond, cells),
                locations(lastMinute, cells),
                messages(this::perSecond),
                messages(lastMinute),
                channels(),
                new Fanout.Rooms(rooms(this::perSecond), rooms(lastMinute), busiestRooms()));
        return new FleetView.Load(totals, leases(lease), fanout, new Heatmap(cells, false));
    }

    private LeaseStats leases(Duration lease) {
        List<Long> timeLeft = IntStream.range(0, Reporter.TIME_LEFT_STEPS)
                .mapToObj(step -> reports.stream()
                        .mapToLong(report -> report.timeLeft().get(step))
                        .sum())
                .toList();
        Map<Cause, Double> byCause = new EnumMap<>(Cause.class);
        Arrays.stream(Cause.values())
                .filter(cause -> perSecond(cause) > 0)
                .forEach(cause -> byCause.put(cause, perSecond(cause)));
        return new LeaseStats(
                lease, timeLeft, perSecond(Count.HEARTBEATS), perSecond(Count.HEARTBEATS_FAILED), byCause);
    }

    private Fanout.Funnel funnel(ToDoubleFunction<Count> figure) {
        FriendSample.Sum sample =
                reports.stream().map(NodeReport::friends).reduce(FriendSample.Sum.NONE, FriendSample.Sum::plus);
        double changes = figure.applyAsDouble(Count.CHANGES);
        return new Fanout.Funnel(
                changes,
                sample.changes() == 0 ? null : changes * sample.friends() / sample.changes(),
                sample.changes() == 0 ? null : changes * sample.onlineFriends() / sample.changes(),
                figure.applyAsDouble(Count.WATCHERS_CONCERNED),
                figure.applyAsDouble(Count.CHANGES_PUSHED),
                figure.applyAsDouble(Count.PUSHES_DROPPED));
    }

    private static Fanout.Locations locations(ToDoubleFunction<Count> figure, Map<String, CellLoad> cells) {
        double rate = cells.values().stream().mapToDouble(CellLoad::fixes).sum();
        double told = cells.values().stream()
                .mapToDouble(cell -> cell.fixes() * Math.max(0, cell.users() - 1))
                .sum();
        double fixes = figure.applyAsDouble(Count.LOCATIONS);
        return new Fanout.Locations(
                fixes,
                rate == 0 ? 0 : fixes * told / rate,
                figure.applyAsDouble(Count.LOCATIONS_HELD),
                figure.applyAsDouble(Count.LOCATION_PUBLISHES),
                figure.applyAsDouble(Count.LOCATION_DELIVERIES),
                figure.applyAsDouble(Count.VIEWERS_CONCERNED),
                figure.applyAsDouble(Count.NEARBY_PUSHES));
    }

    private static Fanout.Messages messages(ToDoubleFunction<Count> figure) {
        return new Fanout.Messages(
                figure.applyAsDouble(Count.MESSAGES_SENT),
                figure.applyAsDouble(Count.MESSAGES_BY_ROUTE),
                figure.applyAsDouble(Count.MESSAGES_BY_CHANNEL),
                figure.applyAsDouble(Count.MESSAGES_DELIVERED),
                figure.applyAsDouble(Count.MESSAGES_CAUGHT_UP),
                figure.applyAsDouble(Count.NOTIFICATIONS_SENT),
                figure.applyAsDouble(Count.NOTIFICATIONS_DROPPED));
    }

    private static Fanout.RoomFunnel rooms(ToDoubleFunction<Count> figure) {
        return new Fanout.RoomFunnel(
                figure.applyAsDouble(Count.ROOM_CHANGES),
                figure.applyAsDouble(Count.ROOM_CHANGES_REFUSED),
                figure.applyAsDouble(Count.ROOM_PUBLISHES),
                figure.applyAsDouble(Count.ROOM_DELIVERIES),
                figure.applyAsDouble(Count.ROOM_MEMBERS_CONCERNED),
                figure.applyAsDouble(Count.ROOM_PUSHES));
    }

    private List<Fanout.BusyRoom> busiestRooms() {
        return RoomLoad.busiest(reports.stream()
                        .flatMap(report -> Stream.ofNullable(report.rooms()))
                        .flatMap(rooms -> rooms.entrySet().stream()))
                .entrySet()
                .stream()
                .map(room -> new Fanout.BusyRoom(
                        room.getKey(),
                        room.getValue().members(),
                        room.getValue().changes(),
                        room.getValue().pushes()))
                .toList();
    }

    private List<Fanout.Channel> channels() {
        return merge(NodeReport::channels, ChannelTraffic.Load::plus).entrySet().stream()
                .map(entry -> new Fanout.Channel(
                        entry.getKey(),
                        entry.getValue().members(),
                        entry.getValue().messagesPerSecond()))
                .sorted(Comparator.comparingDouble(Fanout.Channel::messagesPerSecond)
                        .reversed()
                        .thenComparing(Fanout.Channel::thread))
                .limit(ChannelTraffic.LISTED)
                .toList();
    }

    private static Fanout.@Nullable Delay delay(Map<Long, Long> millis) {
        Histogram all = new Histogram(3);
        millis.forEach(all::recordValueWithCount);
        DoubleFunction<Duration> at = percent -> ofMillis(all.getValueAtPercentile(percent));
        return millis.isEmpty() ? null : new Fanout.Delay(at.apply(50), at.apply(95), at.apply(99), at.apply(100));
    }

    private <K, V> Map<K, V> merge(Function<NodeReport, Map<K, V>> part, BinaryOperator<V> sum) {
        Map<K, V> merged = new HashMap<>();
        reports.forEach(report -> part.apply(report).forEach((key, value) -> merged.merge(key, value, sum)));
        return merged;
    }

    private long level(Level level) {
        return reports.stream().mapToLong(report -> report.level(level)).sum();
    }

    private double perSecond(WireEnum count) {
        return reports.stream().mapToDouble(report -> report.perSecond(count)).sum();
    }
}

package dev.muster.console.screen.map;

import static java.util.stream.Collectors.joining;

import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.screen.UserHeatmap;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.DetailList;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.nearby.cells.Pin;
import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.Heatmap;
import dev.muster.maps.Bounds;
import dev.muster.styles.Tone;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The report on the cell that is selected on the map. */
final class CellViewModel {
    private static final int NAMES_SHOWN = 3;

    private final SharedFeeds sharedFeeds;
    private final Feed<CellReport> feed;
    private boolean picked;

    CellViewModel(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        feed = new Feed<>(sharedFeeds.loop());
    }

    Feed<CellReport> feed() {
        return feed;
    }

    void pick(Bounds point) {
        String geohash = Heatmap.geohash(new Position(point.latitude(), point.longitude()));
        picked = true;
        feed.setQuery(() -> sharedFeeds.inspector().cell(geohash));
    }

    void clear() {
        picked = false;
        feed.clear();
    }

    boolean isPicked() {
        return picked;
    }

    /** Returns the selected cell's geohash, or empty text if none has been read. */
    String geohash() {
        return feed.value().map(CellReport::cell).orElse("");
    }

    String name() {
        return geohash().isEmpty() ? "" : "cell " + geohash();
    }

    CellReport requireReport() {
        return feed.value()
                .orElseThrow(() -> new Refusal(
                        Refusal.Code.NOT_FOUND,
                        feed.state().get().problem().orElse("Pick a place first: click the map, or find one.")));
    }

    Optional<Bounds> bounds() {
        return feed.value().map(report -> UserHeatmap.bounds(report.cell()));
    }

    /** Returns whether every node has adopted the cell's current policy. */
    Status adoption() {
        if (feed.state().get().fresh().isEmpty()) {
            return Status.of(feed.state().get(), any -> Optional.empty());
        }
        CellReport report = requireReport();
        Pin pin = report.pin();
        if (report.nodes().isEmpty()) {
            return new Status(Tone.WARNING, "No node is alive to adopt it.");
        } else if (pin == null
                ? report.line().pinnedUntil() != null
                : !pin.until().equals(report.line().pinnedUntil())) {
            return new Status(
                    Tone.BUSY,
                    pin == null ? "Unpinning…" : "Pinning " + pin.policy().words() + "…");
        } else if (!report.behind().isEmpty()) {
            return new Status(Tone.BUSY, "Version " + report.version() + " waits for " + abbreviate(report.behind()));
        } else if (report.line().leaving() != null) {
            return new Status(Tone.BUSY, "Leaving " + report.line().leaving().word() + ": both routes are in use");
        }
        return new Status(
                Tone.GOOD,
                "Version " + report.version() + " adopted by " + report.nodes().size() + " of "
                        + Formats.count(report.nodes().size(), "node"));
    }

    List<DetailList.Detail> details() {
        return feed.value()
                .map(report -> {
                    CellLoad load = report.load();
                    Stream<DetailList.Detail> facts = Stream.of(
                            new DetailList.Detail(
                                    "Users",
                                    load != null
                                            ? Formats.count(load.users())
                                            : report.nodes().isEmpty()
                                                    ? Formats.UNKNOWN
                                                    : "Under " + Heatmap.MIN_USERS),
                            new DetailList.Detail(
                                    "Publishes",
                                    load == null
                                            ? Formats.UNKNOWN
                                            : Formats.rate(load.publishes()) + "/s, delivered "
                                                    + Formats.rate(load.deliveries()) + "/s"),
                            new DetailList.Detail(
                                    "Pushes", load == null ? Formats.UNKNOWN : Formats.rate(load.pushes()) + "/s"),
                            new DetailList.Detail("Shard", shards(report)),
                            new DetailList.Detail(
                                    "Nodes",
                                    load == null
                                            ? Formats.UNKNOWN
                                            : abbreviate(report.nodes().stream()
                                                    .filter(node -> !CellLoad.NONE.equals(node.load()))
                                                    .map(CellReport.Node::name)
                                                    .toList())),
                            new DetailList.Detail(
                                    "Policy", report.line().policy().words()));
                    return Stream.concat(facts, pins(report)).toList();
                })
                .orElse(List.of());
    }

    private static Stream<DetailList.Detail> pins(CellReport report) {
        Instant until = report.line().pinnedUntil();
        Pin next = report.nextPin();
        DetailList.Detail now = new DetailList.Detail(
                "Pinned", until == null ? "No: it follows the rate" : "Until " + Formats.dateAndTime(until));
        if (next == null) {
            return Stream.of(now);
        }
        return Stream.of(
                        until == null ? null : now,
                        new DetailList.Detail("Next pin", next.policy().words()),
                        new DetailList.Detail("Starts", Formats.dateAndTime(next.at())))
                .filter(Objects::nonNull);
    }

    private static String shards(CellReport report) {
        List<String> shards = report.shards();
        return shards.isEmpty()
                ? "None: the memory store"
                : shards.size() == 1
                        ? shards.get(0)
                        : "Spread over " + shards.size() + " of "
                                + report.ground().shards();
    }

    private static String abbreviate(List<String> names) {
        return names.stream().limit(NAMES_SHOWN).collect(joining(", "))
                + (names.size() > NAMES_SHOWN ? " and " + (names.size() - NAMES_SHOWN) + " more" : "");
    }
}

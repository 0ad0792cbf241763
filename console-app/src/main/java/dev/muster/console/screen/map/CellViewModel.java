package dev.muster.console.screen.map;

import static java.util.stream.Collectors.joining;

import dev.muster.console.live.Feed;
import dev.muster.console.live.Live;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Heat;
import dev.muster.console.widget.Facts;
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
import java.util.Optional;

/** The cell that has been picked. */
final class CellViewModel {
    private static final int NAMES_SHOWN = 3;

    private final Live live;
    private final Feed<CellReport> feed;
    private boolean picked;

    CellViewModel(Live live) {
        this.live = live;
        feed = new Feed<>(live.loop());
    }

    Feed<CellReport> feed() {
        return feed;
    }

    void pick(Bounds place) {
        String geohash = Heatmap.geohash(new Position(place.latitude(), place.longitude()));
        picked = true;
        feed.follow(() -> live.inspector().cell(geohash));
    }

    void drop() {
        picked = false;
        feed.clear();
    }

    boolean isPicked() {
        return picked;
    }

    CellReport required() {
        return feed.value()
                .orElseThrow(() -> new Refusal(
                        Refusal.Code.NOT_FOUND,
                        feed.reading().get().problem().orElse("Pick a place first: click the map, or find one.")));
    }

    Optional<Bounds> bounds() {
        return feed.value().map(report -> Heat.bounds(Heatmap.Cell.of(report.cell(), CellLoad.NONE)));
    }

    /** Whether every node follows the policy that is wanted. */
    Status adoption() {
        if (feed.reading().get().fresh().isEmpty()) {
            return Status.of(feed.reading().get(), any -> Optional.empty());
        }
        CellReport report = required();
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
            return new Status(Tone.BUSY, "Version " + report.version() + " waits for " + few(report.behind()));
        } else if (report.line().leaving() != null) {
            return new Status(Tone.BUSY, "Leaving " + report.line().leaving().word() + ": both routes are in use");
        }
        return new Status(
                Tone.GOOD,
                "Version " + report.version() + " adopted by " + report.nodes().size() + " of "
                        + Words.count(report.nodes().size(), "node"));
    }

    List<Facts.Fact> facts() {
        return feed.value()
                .map(report -> {
                    CellLoad load = report.load();
                    Instant until = report.line().pinnedUntil();
                    return List.of(
                            new Facts.Fact(
                                    "Users",
                                    load != null
                                            ? Words.count(load.users())
                                            : report.nodes().isEmpty() ? Words.UNKNOWN : "Under " + Heatmap.MIN_USERS),
                            new Facts.Fact(
                                    "Publishes",
                                    load == null
                                            ? Words.UNKNOWN
                                            : Words.rate(load.publishes()) + "/s, delivered "
                                                    + Words.rate(load.deliveries()) + "/s"),
                            new Facts.Fact("Pushes", load == null ? Words.UNKNOWN : Words.rate(load.pushes()) + "/s"),
                            new Facts.Fact("Shard", shards(report)),
                            new Facts.Fact(
                                    "Nodes",
                                    load == null
                                            ? Words.UNKNOWN
                                            : few(report.nodes().stream()
                                                    .filter(node -> !CellLoad.NONE.equals(node.load()))
                                                    .map(CellReport.Node::name)
                                                    .toList())),
                            new Facts.Fact("Policy", report.line().policy().words()),
                            new Facts.Fact(
                                    "Pinned",
                                    until == null ? "No: it follows the rate" : "Until " + Words.dateAndTime(until)));
                })
                .orElse(List.of());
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

    private static String few(List<String> names) {
        return names.stream().limit(NAMES_SHOWN).collect(joining(", "))
                + (names.size() > NAMES_SHOWN ? " and " + (names.size() - NAMES_SHOWN) + " more" : "");
    }
}

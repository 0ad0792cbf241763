package dev.muster.core.ops;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.nearby.NearbySettings;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.nearby.cells.Thresholds;
import dev.muster.core.report.SharedSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a crowd in one cell would cost under each policy, and which limit it would reach first. */
@SchemaName("Forecast")
public record Forecast(String cell, Instant at, Crowd crowd, Setup ground) {
    /** Positions, deliveries and pushes a second that one core's worth of a node handles. See docs/performance.md. */
    public static final long NODE_MESSAGES = 22_000;

    /** Positions, publishes and deliveries a second that one core's worth of Redis handles, by the same method. */
    public static final long SHARD_MESSAGES = 27_000;

    /** A stadium covers about this many of a cell's parts, each some 150 m across. */
    private static final int PARTS_FILLED = 16;

    /**
     * Who is coming.
     *
     * @param intervalSeconds between one person's positions
     * @param friends of each, who are there too
     * @param exactPercent of the people, who share exactly; the rest share coarsely
     */
    @SchemaName("ForecastCrowd")
    public record Crowd(int people, double intervalSeconds, int friends, int exactPercent) {
        private static final int MAX_PEOPLE = 10_000_000;

        public Crowd {
            if (people < 1 || people > MAX_PEOPLE) {
                throw Refusal.badInput("people must be from 1 to " + MAX_PEOPLE + ".");
            } else if (!(intervalSeconds >= 0.1 && intervalSeconds <= 3_600)) {
                throw Refusal.badInput("The interval (intervalSeconds) must be from 0.1 to 3600 s.");
            } else if (friends < 0 || friends >= people) {
                throw Refusal.badInput("friends must be 0 or more, and fewer than people.");
            } else if (exactPercent < 0 || exactPercent > 100) {
                throw Refusal.badInput("The share of exact positions (exactPercent) must be from 0 to 100.");
            }
        }
    }

    /** The deployment. {@code shards} is 0 on the memory store, and {@code nodes} is at least 1. */
    @SchemaName("ForecastGround")
    public record Setup(int nodes, int shards, SharedSettings terms) {}

    /** Something that can run out, and the share of it that the crowd would use. */
    public record Limit(String name, double share) {}

    public record Row(CellPolicy policy, CellLoad load, Limit first) {}

    /** Each mode, and then {@code direct} under the cap that the nodes would choose. */
    public List<Row> rows() {
        return Stream.concat(
                        Arrays.stream(CellMode.values()).map(mode -> new CellPolicy(mode, Duration.ZERO)),
                        Stream.of(new CellPolicy(
                                CellMode.DIRECT,
                                Thresholds.capFor(ground.terms().interval()))))
                .map(this::under)
                .toList();
    }

    public Row under(CellPolicy policy) {
        double fixes =
                crowd.people() / Math.max(crowd.intervalSeconds(), policy.cap().toMillis() / 1e3);
        double deliveries = fixes
                * expectedNonEmpty(policy.mode() == CellMode.DIRECT ? crowd.friends() : crowd.people(), ground.nodes());
        // A fix reaches each friend who is shown it exactly, and changes every distance on the mover's own list.
        double pushes = fixes
                * (Math.min(crowd.friends(), NearbySettings.MAX_SHOWN) * crowd.exactPercent() / 100.0
                        + Math.min(crowd.friends(), 1));
        CellLoad load = new CellLoad(crowd.people(), fixes, fixes, deliveries, pushes);
        return new Row(
                policy, load, Collections.max(limits(policy.mode(), load), Comparator.comparingDouble(Limit::share)));
    }

    /** What the nodes would choose with no pin. */
    public CellPolicy unpinned() {
        return ground.terms()
                .thresholds()
                .choose(crowd.people() / crowd.intervalSeconds(), ground.terms().interval());
    }

    public List<String> assumptions() {
        return List.of(
                "Everybody stays in this cell, keeps moving, and has one device on any of " + ground.nodes()
                        + (ground.nodes() == 1 ? " node." : " nodes."),
                "A coarse position does not change, and under a cap devices wait as advised.",
                String.format(
                                Locale.US,
                                "A node holds %,d connections and handles %,d messages/s",
                                ground.terms().connections(),
                                NODE_MESSAGES)
                        + (ground.shards() == 0 ? "." : String.format(Locale.US, ", and a shard %,d.", SHARD_MESSAGES)),
                "Those rates are the stadium benchmark's. Other load is not counted.");
    }

    private List<Limit> limits(CellMode mode, CellLoad load) {
        List<Limit> limits = new ArrayList<>(List.of(
                new Limit(
                        "connections on a node",
                        (double) crowd.people()
                                / ground.nodes()
                                / ground.terms().connections()),
                new Limit(
                        "a node's thread",
                        (load.fixes() + load.deliveries() + load.pushes()) / ground.nodes() / NODE_MESSAGES)));
        if (ground.shards() > 0) {
            double spread = switch (mode) {
                case CELL -> 1;
                case SPLIT -> expectedNonEmpty(PARTS_FILLED, ground.shards());
                case DIRECT -> ground.shards();
            };
            limits.add(new Limit(
                    "the busiest shard",
                    (load.fixes() / ground.shards() + (load.publishes() + load.deliveries()) / spread)
                            / SHARD_MESSAGES));
        }
        return limits;
    }

    /**
     * How many of {@code places} bins are expected to be non-empty after {@code things} items fall into them at random.
     */
    private static double expectedNonEmpty(int things, int places) {
        return places * (1 - Math.pow(1 - 1.0 / places, things));
    }
}

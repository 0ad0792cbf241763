package dev.muster.core.ops;

import static java.util.Objects.requireNonNullElse;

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
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a crowd in one cell would cost under each policy, and which limit it would reach first. */
@SchemaName("Forecast")
public record Forecast(String cell, Instant at, Crowd crowd, Setup ground) {
    /** Positions, deliveries and pushes a second that one core's worth of a node handles. See docs/performance.md. */
    public static final long NODE_MESSAGES = 22_000;

    /** Positions, publishes and deliveries a second that one core's worth of Redis handles, by the same method. */
    public static final long SHARD_MESSAGES = 27_000;

    /** A policy that takes more than this share of a limit leaves too little for surprises. */
    public static final double TIGHT = 0.7;

    private static final int MAX_NODES = 10_000;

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

    /**
     * The deployment.
     *
     * @param shards 0 on the memory store
     * @param existing null if no node was alive to say, and from the first release
     */
    @SchemaName(value = "ForecastSetup", alias = "ForecastGround")
    public record Setup(
            int nodes,
            int shards,
            SharedSettings terms,
            @Nullable Existing existing) {
        public Setup withNodes(long planned) {
            if (planned < 1 || planned > MAX_NODES) {
                throw Refusal.badInput("nodes must be from 1 to " + MAX_NODES + ".");
            }
            return new Setup((int) planned, shards, terms, existing);
        }
    }

    /**
     * The load that the whole fleet has before the crowd comes. Rates are per second.
     *
     * @param nodeMessages heartbeats, positions, deliveries and pushes
     * @param shardMessages heartbeats, positions, publishes and deliveries
     * @param cell the part that is in the crowd's cell; nothing if that is so few users that it would point at them
     */
    @SchemaName("ForecastExisting")
    public record Existing(long connections, double nodeMessages, double shardMessages, CellLoad cell) {
        static final Existing NONE = new Existing(0, 0, 0, CellLoad.NONE);

        public static Existing of(FleetView.Load load, String cell) {
            CellLoad all = load.heatmap().loads().values().stream().reduce(CellLoad.NONE, CellLoad::plus);
            CellLoad here = load.heatmap().loads().getOrDefault(cell, CellLoad.NONE);
            double onBoth = load.totals().heartbeatsPerSecond() + all.fixes() + all.deliveries();
            return new Existing(
                    load.totals().connections(),
                    onBoth + load.totals().pushesPerSecond(),
                    onBoth + all.publishes(),
                    here.users() >= Heatmap.MIN_USERS ? here.times(1) : CellLoad.NONE);
        }
    }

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
                .choose(
                        crowd.people() / crowd.intervalSeconds()
                                + existing().cell().fixes(),
                        ground.terms().interval());
    }

    /**
     * The one policy to pin: the mildest that is not tight, or else the mildest that fits, or else the one that comes
     * nearest. Its mode is never below the one that the nodes would choose, because a pin stops them stepping up.
     */
    public Row recommended() {
        List<Row> candidates = rows().stream()
                .filter(row -> row.policy().mode().compareTo(unpinned().mode()) >= 0)
                .toList();
        return Stream.of(TIGHT, 1.0)
                .flatMap(most -> candidates.stream().filter(row -> row.first().share() <= most))
                .findFirst()
                .orElseGet(() -> Collections.min(
                        candidates,
                        Comparator.comparingDouble(row -> row.first().share())));
    }

    /** The fewest nodes with which some policy is not tight. Empty if more nodes do not help, as when a shard is full. */
    public OptionalInt nodesNeeded() {
        return IntStream.iterate(1, nodes -> nodes <= MAX_NODES, nodes -> nodes + 1 + nodes / 100)
                .filter(nodes -> new Forecast(cell, at, crowd, ground.withNodes(nodes))
                                .recommended()
                                .first()
                                .share()
                        <= TIGHT)
                .findFirst();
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
                "Those rates are the stadium benchmark's.",
                ground.existing() == null
                        ? "Other load is not counted, because no node reported it."
                        : String.format(
                                Locale.US,
                                "The crowd comes on top of %,d connections and %,.0f messages/s, spread evenly.",
                                existing().connections(),
                                existing().nodeMessages()));
    }

    private Existing existing() {
        return requireNonNullElse(ground.existing(), Existing.NONE);
    }

    private List<Limit> limits(CellMode mode, CellLoad load) {
        Existing existing = existing();
        List<Limit> limits = new ArrayList<>(List.of(
                new Limit(
                        "connections on a node",
                        (double) (crowd.people() + existing.connections())
                                / ground.nodes()
                                / ground.terms().connections()),
                new Limit(
                        "a node's thread",
                        (load.fixes() + load.deliveries() + load.pushes() + existing.nodeMessages())
                                / ground.nodes()
                                / NODE_MESSAGES)));
        if (ground.shards() > 0) {
            double spread = switch (mode) {
                case CELL -> 1;
                case SPLIT -> expectedNonEmpty(PARTS_FILLED, ground.shards());
                case DIRECT -> ground.shards();
            };
            double alreadyInCell = existing.cell().publishes() + existing.cell().deliveries();
            double onEveryShard = (load.fixes() + existing.shardMessages() - alreadyInCell) / ground.shards();
            double onTheCells = (load.publishes() + load.deliveries() + alreadyInCell) / spread;
            limits.add(new Limit("the busiest shard", (onEveryShard + onTheCells) / SHARD_MESSAGES));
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

package dev.muster.console.screen.overview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.console.data.Status;
import dev.muster.console.screen.ScreenName;
import dev.muster.core.model.SlotRange;
import dev.muster.core.ops.Fanout;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.LeaseStats;
import dev.muster.core.ops.NodeView;
import dev.muster.core.ops.ShardsView;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HealthProblemTest {
    @Test
    void everyProblemIsGradedAndLeadsToItsCause() {
        FleetView fleet = fleet(
                100,
                2,
                node("a", "1.0", NodeView.Life.LIVE),
                node("b", "1.1", NodeView.Life.LIVE),
                node("c", "0.9", NodeView.Life.DEAD));
        ShardsView shards =
                shards(shard(0, 9_000, "allkeys-lru", true), shard(1, 1_000, null, false), shard(2, 1_000, null, true));

        assertThat(HealthProblem.findAll(Optional.of(fleet), Optional.of(shards)))
                .map(problem -> problem.status().tone() + " " + problem.screen().word() + " " + problem.id() + ": "
                        + problem.status().text().substring(0, 16))
                .containsExactly(
                        "WARNING nodes c: Node c has gone ",
                        "WARNING nodes : 100 last-seen ti",
                        "WARNING shards p0: p0 may drop leas",
                        "WARNING shards p1: Slots 1–1 have n",
                        "NEUTRAL nodes : The nodes run di",
                        "NEUTRAL fanout : Frames are waiti",
                        "NEUTRAL shards p0: p0 holds 145% mo");
    }

    @Test
    void fullDiskIsAnErrorThatLeadsToItsNode() {
        FleetView fleet = fleet(0, 0, node("a", "1.0", NodeView.Life.LIVE, "The disk of /data is full."));

        assertThat(HealthProblem.findAll(Optional.of(fleet), Optional.empty()))
                .containsExactly(new HealthProblem(
                        new Status(Tone.ERROR, "Node a: The disk of /data is full."), ScreenName.NODES, "a"));
    }

    @Test
    void silentShardSaysWhichPartOfTheUsersItAffectsEvenWithoutTheRegistry() {
        ShardsView.Shard silent = new ShardsView.Shard(
                List.of(new SlotRange(5_461, 10_922)),
                0,
                new ShardsView.Server("p1", null, "timed out", false),
                List.of());

        assertThat(HealthProblem.findAll(Optional.empty(), Optional.of(shards(shard(0, 1_000, null, true), silent))))
                .containsExactly(new HealthProblem(
                        new Status(
                                Tone.ERROR,
                                "p1 does not answer. About 33% of users, those in slots 5461–10922, cannot connect or be read."),
                        ScreenName.SHARDS,
                        "p1"));
    }

    @Test
    void healthyDeploymentHasNone() {
        assertThat(HealthProblem.findAll(
                        Optional.of(fleet(99, 0, node("a", "1.0", NodeView.Life.LIVE))),
                        Optional.of(shards(shard(0, 1_400, null, true), shard(1, 1_000, null, true)))))
                .isEmpty();
    }

    private static FleetView fleet(long unsaved, long slowReaders, NodeView... nodes) {
        return new FleetView(
                Instant.EPOCH,
                List.of(nodes),
                new FleetView.Load(
                        new FleetView.Totals(0, 0, false, 0, 0, 0, 0, unsaved),
                        new LeaseStats(Duration.ZERO, List.of(), 0, 0, Map.of()),
                        new Fanout(null, null, null, slowReaders, null, null, null, null, List.of()),
                        Heatmap.WITHHELD));
    }

    private static NodeView node(String name, String version, NodeView.Life life) {
        return node(name, version, life, null);
    }

    private static NodeView node(String name, String version, NodeView.Life life, String storeProblem) {
        return new NodeView(
                name,
                1,
                life,
                version,
                Instant.EPOCH,
                Duration.ZERO,
                0,
                0,
                0,
                0,
                0,
                0,
                null,
                0,
                0,
                Duration.ZERO,
                null,
                null,
                null,
                storeProblem);
    }

    private static ShardsView shards(ShardsView.Shard... shards) {
        return new ShardsView(ShardsView.Kind.REDIS_CLUSTER, List.of(shards));
    }

    private static ShardsView.Shard shard(int number, long keys, String eviction, boolean replicaAnswers) {
        ShardsView.Figures figures =
                new ShardsView.Figures(null, null, null, keys, 0, 0, null, null, null, null, null, eviction);
        return new ShardsView.Shard(
                List.of(new SlotRange(number, number)),
                0,
                new ShardsView.Server("p" + number, figures, null, false),
                List.of(new ShardsView.Server("r" + number, replicaAnswers ? figures : null, null, false)));
    }
}

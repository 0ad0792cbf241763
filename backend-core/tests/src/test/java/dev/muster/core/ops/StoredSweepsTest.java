package dev.muster.core.ops;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.Finding;
import dev.muster.core.repair.sweep.SweepChange;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import dev.muster.core.simulation.World;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StoredSweepsTest {
    private static final int GHOSTS = 12_000;
    private static final Author BY = new Author("sre", "Ticket 7");
    private static final SweepPlan SLOWLY = SweepPlan.EVERYTHING.at(SweepPlan.Intensity.LOW);

    private final World world = new World(Map.of("repair.every", "0s"));
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");

    /** On one shard, so that a slow sweep of them takes some seconds. */
    private final List<String> ghosts = IntStream.iterate(0, i -> i + 1)
            .mapToObj(i -> "u" + i)
            .filter(user -> world.numberOfShardOf(user) == 0)
            .limit(GHOSTS)
            .toList();

    @BeforeEach
    void plantStaleWatches() {
        ghosts.forEach(
                user -> Futures.join(world.storeOf(user).watchers().add(new UserId(user), new NodeId("dead", 1))));
    }

    @Test
    void anotherNodeSeesControlsAndFinishesTheSweepOfOneThatDies() {
        String id = one.engine().operator(BY).sweep(SLOWLY, true).report().id();
        world.pass(ofSeconds(3));
        steer(id, SweepChange.to(SweepReport.Phase.PAUSED));
        world.pass(ofSeconds(2));
        SweepReport paused = latest();
        world.pass(ofSeconds(20));
        assertThat(latest())
                .isEqualTo(paused)
                .extracting(SweepReport::by, SweepReport::waiting)
                .containsExactly(BY, "It is paused.");
        assertThat(paused.repaired()).isBetween(1L, GHOSTS - 1L);

        one.process().kill();
        world.pass(ofSeconds(6));
        assertThat(latest().waiting()).isEqualTo(SweepReport.ORPHANED);
        world.pass(ofSeconds(10));
        assertThat(latest())
                .extracting(SweepReport::phase, SweepReport::waiting)
                .containsExactly(SweepReport.Phase.PAUSED, "It is paused.");
        steer(id, new SweepChange(SweepReport.Phase.RUNNING, SweepPlan.Intensity.HIGH));
        world.pass(ofSeconds(3));

        assertThat(latest())
                .extracting(SweepReport::id, SweepReport::phase, SweepReport::repaired)
                .containsExactly(id, SweepReport.Phase.DONE, (long) GHOSTS);
        assertThat(latest().samples().get(Finding.STALE_WATCHER)).hasSize(20);
        assertThat(world.await(two.engine()
                                .inspector()
                                .dryRun(SweepPlan.EVERYTHING)
                                .finished())
                        .found())
                .isZero();
    }

    @Test
    void ownerThatWakesAfterAnotherFinishedItsSweepLeavesThatResultAlone() {
        SweepRun first = one.engine().operator(BY).sweep(SLOWLY, true);
        world.pass(ofSeconds(3));
        one.process().freeze(ofSeconds(60));
        world.pass(ofSeconds(55));
        SweepReport finished = latest();
        assertThat(finished.phase()).isEqualTo(SweepReport.Phase.DONE);

        world.pass(ofSeconds(30));
        assertThat(latest()).isEqualTo(finished);
        assertThat(first.finished()).isCompletedExceptionally();
    }

    @Test
    void secondSweepSaysThatItWaitsAndMovesWhenTheFirstIsAborted() {
        String first = one.engine().operator(BY).sweep(SLOWLY, false).report().id();
        world.pass(ofSeconds(1));
        SweepRun second = two.engine().operator(BY).sweep(SweepPlan.EVERYTHING, true);
        world.pass(ofSeconds(1));
        assertThat(latest())
                .extracting(SweepReport::waiting, SweepReport::checked)
                .containsExactly("Another sweep has its turn.", 0L);

        steer(first, SweepChange.to(SweepReport.Phase.ABORTED));
        assertThat(world.await(second.finished()).repaired()).isEqualTo(GHOSTS);
        assertThat(world.await(two.engine().inspector().sweeps()))
                .map(SweepReport::phase)
                .containsExactly(SweepReport.Phase.DONE, SweepReport.Phase.ABORTED);
    }

    @Test
    void slotsNarrowASweepToTheirUsers() {
        long inSlots = ghosts.stream()
                .filter(user -> world.storeOf(user).keyspace().slotOf(new UserId(user)) <= 999)
                .count();
        SweepPlan plan = new SweepPlan(List.of(), List.of(SlotRange.parse("0-999")), SweepPlan.Intensity.HIGH);

        assertThat(world.await(one.engine().operator(BY).sweep(plan, true).finished())
                        .repaired())
                .isPositive()
                .isEqualTo(inSlots);
    }

    private void steer(String id, SweepChange change) {
        world.await(two.engine().operator(BY).changeSweep(id, change));
    }

    private SweepReport latest() {
        return world.await(two.engine().inspector().sweeps()).get(0);
    }
}

package dev.muster.core.fleet;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Loop;
import dev.muster.core.model.SlotRange;
import dev.muster.core.shard.CircuitBreaker;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.simulation.SimulatedShardMap;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Telemetry;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StoreMonitorTest {
    private static final int SHARDS = 64;
    private static final int SLOTS_EACH = SlotRange.COUNT / SHARDS;

    private final World world = new World(Map.of());
    private final Loop loop = world.start("one").process();
    private final List<Integer> checked = new ArrayList<>();
    private final StoreMonitor monitor = new StoreMonitor(
            new SimulatedShardMap(
                    IntStream.range(0, SHARDS)
                            .mapToObj(i -> new Shard(
                                    "shard-" + i,
                                    SlotRange.bits(List.of(new SlotRange(i * SLOTS_EACH, (i + 1) * SLOTS_EACH - 1)))))
                            .toList(),
                    new CircuitBreaker()),
            (slot, renew) -> completedFuture(checked.add(slot / SLOTS_EACH)),
            loop,
            false,
            new Telemetry(),
            ofSeconds(10),
            ofSeconds(10),
            incident -> {});

    @Test
    void workerChecksAFewShardsInTurnAndEachThatTheMainLoopSuspects() {
        for (int turn = 0; turn < SHARDS / StoreMonitor.CHECKED_IN_A_TURN; turn++) {
            tick();
        }
        assertThat(checked)
                .containsExactlyElementsOf(IntStream.range(0, SHARDS).boxed().toList());

        checked.clear();
        loop.execute(() -> monitor.suspect(List.of(50 * SLOTS_EACH)));
        tick();
        assertThat(checked).hasSize(StoreMonitor.CHECKED_IN_A_TURN + 1).contains(50);
    }

    @Test
    void slotsThatHadNoOwnerAreNotTrustedWhenAHealthyShardTakesThem() {
        AtomicReference<ShardMap> layout = new AtomicReference<>(oneShardUpTo(999));
        ShardMap changing = (ShardMap) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ShardMap.class},
                (proxy, method, arguments) -> method.invoke(layout.get(), arguments));
        StoreMonitor following = new StoreMonitor(
                changing,
                (slot, renew) -> completedFuture(true),
                loop,
                false,
                new Telemetry(),
                ofSeconds(10),
                ofSeconds(10),
                incident -> {});
        List<Boolean> untrusted = new ArrayList<>();

        loop.execute(() -> {
            untrusted.add(following.of(0).isUntrusted());
            layout.set(oneShardUpTo(SlotRange.COUNT - 1));
            untrusted.add(following.of(1_000).isUntrusted());
        });
        world.settle();

        assertThat(untrusted).containsExactly(false, true);
    }

    private static ShardMap oneShardUpTo(int slot) {
        return new SimulatedShardMap(
                List.of(new Shard("shard", SlotRange.bits(List.of(new SlotRange(0, slot))))), new CircuitBreaker());
    }

    private void tick() {
        loop.execute(monitor::tickSome);
        world.settle();
    }
}

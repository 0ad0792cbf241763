package dev.muster.core.fleet;

import static java.time.Duration.ofMillis;

import dev.muster.core.loop.Hedge;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One loop's part of this node's roster of one kind of entry. If the roster's shard fails or is slow, a new entry goes to a spare as
 * well, so that the users of other shards do not wait for it, and a reaper still finds them.
 */
@LoopConfined
public final class NodeRoster<T> {
    private static final Duration PATIENCE = ofMillis(250);

    private final ShardMap shards;
    private final LoopContext context;
    private final Loop loop;
    private final List<RosterId> copies;
    private final int ownSlot;
    private final List<RosterWriter<T>> writers;

    /** The spare on which each entry is listed, for those that are on one. */
    private final Map<T, Integer> onSpare = new LinkedHashMap<>();

    /**
     * @param isHeld says whether an entry belongs on the roster now. If not, it is about to be removed again
     * @param onRemovalOver is told after each try at a removal
     */
    public NodeRoster(
            RosterStore.Entries<T> store,
            Predicate<T> isHeld,
            Consumer<T> onRemovalOver,
            LoopContext context,
            Loop loop,
            Telemetry telemetry) {
        this.context = context;
        this.loop = loop;
        shards = context.shards();
        copies = RosterId.allOf(context.self());
        ownSlot = copies.get(0).slotIn(shards);
        writers = copies.stream()
                .map(copy -> {
                    int slot = copy.slotIn(shards);
                    return new RosterWriter<T>(
                            store,
                            copy,
                            loop,
                            telemetry,
                            removed -> {
                                if (!removed.isEmpty()) {
                                    context.removals()
                                            .remember(
                                                    slot,
                                                    () -> removed.stream()
                                                            .filter(entry -> copy.copy() == 0
                                                                    ? !isHeld.test(entry)
                                                                    : !Objects.equals(onSpare.get(entry), copy.copy()))
                                                            .forEach(writer(copy.copy())::remove));
                                }
                            },
                            onRemovalOver);
                })
                .toList();
    }

    /** Completes on the loop, once a reaper would find the entry. */
    public CompletableFuture<Void> add(T entry) {
        CompletableFuture<Void> listed = writer(0).add(entry);
        OptionalInt spare = shards.shards().size() == 1 ? OptionalInt.empty() : shards.spareFor(ownSlot);
        return spare.isEmpty()
                ? listed
                : Hedge.of(
                        loop,
                        PATIENCE,
                        listed,
                        () -> !context.memberList().allHave(Capability.SPARES)
                                ? loop.on(listed)
                                : writer(onSpare.computeIfAbsent(entry, none -> spare.getAsInt()))
                                        .add(entry));
    }

    /** Nobody waits for it: an entry that stays too long only gives a reaper something more to look at. */
    public void remove(T entry) {
        writer(0).remove(entry);
        Integer spare = onSpare.remove(entry);
        if (spare != null) {
            writer(spare).remove(entry);
        }
    }

    /** Whether a change to this entry has yet to land on some copy. */
    public boolean isChanging(T entry) {
        for (RosterWriter<T> writer : writers) {
            if (writer.isChanging(entry)) {
                return true;
            }
        }
        return false;
    }

    /** Writes back the copies that lie on this shard, if any do. */
    public void restore(Shard shard, Stream<T> held) {
        for (RosterId copy : copies) {
            if (shard.holds(copy.slotIn(shards))) {
                writer(copy.copy())
                        .restore(
                                copy.copy() == 0
                                        ? held
                                        : List.copyOf(onSpare.keySet()).stream()
                                                .filter(entry -> Objects.equals(onSpare.get(entry), copy.copy())));
            }
        }
    }

    private RosterWriter<T> writer(int copy) {
        return writers.get(copy);
    }
}

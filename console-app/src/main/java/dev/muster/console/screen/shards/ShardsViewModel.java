package dev.muster.console.screen.shards;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.core.model.SlotRange;
import dev.muster.core.ops.ShardsView;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The live store's servers, each primary followed by its replicas. */
record ShardsViewModel(SharedFeeds sharedFeeds) {
    record ServerRow(ShardsView.Server server, ShardsView.Shard shard, boolean primary, boolean partition) {
        String address() {
            return server.address();
        }

        <V> @Nullable V figure(Function<ShardsView.Figures, @Nullable V> which) {
            return server.figures() == null ? null : which.apply(server.figures());
        }

        Status role() {
            if (server.figures() == null) {
                return server.denied() ? new Status(Tone.WARNING, "Denied") : new Status(Tone.ERROR, "No answer");
            }
            return new Status(
                    primary ? Tone.GOOD : Tone.NEUTRAL, partition ? "Partition" : primary ? "Primary" : "Replica");
        }

        String slots() {
            return shard.slots().isEmpty()
                    ? "none"
                    : shard.slots().stream()
                            .map(range -> range.first() + "–" + range.last())
                            .collect(joining(", "));
        }
    }

    /** A range of hash slots that one primary owns. */
    record OwnedSlots(SlotRange slots, String owner, boolean silent) {}

    List<ServerRow> rows() {
        return shards().flatMap(shard -> Stream.concat(
                        Stream.of(new ServerRow(shard.primary(), shard, true, isMemory())),
                        shard.replicas().stream().map(replica -> new ServerRow(replica, shard, false, false))))
                .toList();
    }

    List<OwnedSlots> ownedSlots() {
        return shards().flatMap(shard -> shard.slots().stream()
                        .map(range -> new OwnedSlots(
                                range,
                                shard.primary().address(),
                                shard.primary().isSilent())))
                .toList();
    }

    boolean isMemory() {
        return sharedFeeds
                .shards()
                .value()
                .filter(view -> view.kind() == ShardsView.Kind.MEMORY)
                .isPresent();
    }

    String summary() {
        if (sharedFeeds.shards().value().isEmpty()) {
            return "";
        }
        long primaries = shards().filter(shard -> shard.slotCount() > 0).count();
        int moving = shards().mapToInt(ShardsView.Shard::migratingSlots).sum();
        String layout = isMemory()
                ? "Embedded: these are the memory store's " + primaries + " partitions, not Redis servers"
                : Formats.count(primaries, "shard") + " with "
                        + Formats.count(
                                shards().mapToLong(shard -> shard.replicas().size())
                                        .sum(),
                                "replica");
        Optional<String> problem = rows().stream()
                .filter(row -> row.server().figures() == null)
                .findFirst()
                .map(row -> " · " + row.address() + ": " + row.server().problem());
        return problem.map(layout::concat)
                .orElseGet(() -> layout
                        + skew()
                        + (isMemory()
                                ? ""
                                : moving == 0
                                        ? " · no slot is moving"
                                        : " · " + Formats.count(moving, "slot") + " moving"));
    }

    /** Returns the slow commands, newest first, each with its server's address. */
    List<Map.Entry<String, ShardsView.SlowCommand>> slowLog(Optional<ServerRow> chosen) {
        return chosen.map(Stream::of)
                .orElseGet(() -> rows().stream())
                .flatMap(row ->
                        requireNonNullElse(row.figure(ShardsView.Figures::slowLog), List.<ShardsView.SlowCommand>of())
                                .stream()
                                .map(slow -> Map.entry(row.address(), slow)))
                .sorted(comparing((Map.Entry<String, ShardsView.SlowCommand> entry) ->
                                entry.getValue().at())
                        .reversed())
                .toList();
    }

    String whyNoSlowLog(Optional<ServerRow> chosen) {
        return chosen.map(Stream::of)
                .orElseGet(() -> rows().stream())
                .flatMap(row -> Stream.ofNullable(row.server().problem()))
                .findFirst()
                .or(sharedFeeds.shards().state().get()::problem)
                .orElse(isMemory() ? "The memory store has no slow log." : "Redis has logged no command as slow.");
    }

    Status freshness() {
        return Status.of(sharedFeeds.shards().state().get(), ShardsView::shortfall);
    }

    private String skew() {
        LongSummaryStatistics keys = shards().filter(shard -> shard.slotCount() > 0)
                .flatMap(shard -> Stream.ofNullable(shard.primary().figures()))
                .mapToLong(ShardsView.Figures::keys)
                .summaryStatistics();
        return keys.getCount() < 2 || keys.getSum() == 0
                ? ""
                : " · the fullest holds " + Formats.percent(keys.getMax() / keys.getAverage() - 1)
                        + " more keys than the mean";
    }

    private Stream<ShardsView.Shard> shards() {
        return sharedFeeds.shards().value().stream().flatMap(view -> view.shards().stream());
    }
}

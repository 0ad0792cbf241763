package dev.muster.core.store.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.geo.Hexes;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.IndexedPosition;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.text.Json;
import io.lettuce.core.Limit;
import io.lettuce.core.Range;
import io.lettuce.core.SetArgs;
import io.lettuce.core.StreamMessage;
import io.lettuce.core.api.StatefulRedisConnection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One lane's keys share a hash tag, so a rider's state, its index and its stream change in one script. */
record RedisLane(
        ShardedRedis redis,
        Topology topology,
        ServerLinks<StatefulRedisConnection<String, String>> waiting,
        Keys.LaneKeys keys)
        implements RiderLane {
    private static final Script PUT = Script.writing("lane", "put-ping");
    private static final Script UNSAVED = Script.writing("lane", "unsaved-pings");
    private static final Script MARK_SAVED = Script.writing("lane", "mark-pings-saved");
    private static final Script RESTORE = Script.writing("lane", "restore-pings");
    private static final Script TIDY = Script.writing("lane", "tidy-lane", "lane-summary");
    private static final Script ERASE = Script.writing("lane", "erase-rider");
    private static final Script SUMMARY = Script.reading("lane", "lane-summary");
    private static final Script SEARCH = Script.reading("search-lane");

    /** How many saved entries a stream keeps for other consumer groups. */
    private static final int SAVED_KEPT = 10_000;

    private static final int WAIT_MILLIS = 50;
    private static final int WALKED_AT_ONCE = 1_000;
    /** A score holds 53 bits exactly, and the low 52 of an H3 index tell the cells of a resolution apart. */
    private static final long SCORE_BITS = (1L << 52) - 1;
    /** The upper bits that every H3 index has at the counted resolution. */
    private static final long COUNTED_HEADER = (1L << 59) | ((long) COUNTED_AT << 52);

    @Override
    public CompletableFuture<Optional<Ping>> read(UserId rider) {
        return redis.call(keys.latest(), (commands, key) -> commands.hget(key, rider.value()))
                .thenApply(text -> Optional.ofNullable(text).map(RedisLane::ping));
    }

    @Override
    public CompletableFuture<PingWrite> put(Ping ping, @Nullable Instant after, int queueHolds) {
        return run(PUT, Stream.concat(Stream.of(after == null ? -1 : after.toEpochMilli(), queueHolds), fields(ping)))
                .thenApply(reply -> PingWrite.valueOf(reply.text(0)));
    }

    /**
     * {@code WAIT} blocks its connection, so it has one of its own. It waits only for that connection's last write, so
     * a write is made there first. That write follows all earlier ones in the replication stream.
     */
    @Override
    public CompletableFuture<Boolean> replicated() {
        int slot = Keys.slot(keys.waited());
        return topology.ownerOf(slot)
                .filter(primary -> !redis.breaker().isOpen(slot))
                .map(primary -> waiting.send(
                        primary,
                        link -> link.async()
                                .set(keys.waited(), "", SetArgs.Builder.px(1_000))
                                .thenCombine(
                                        link.async().role(),
                                        (written, role) ->
                                                role.get(2) instanceof List<?> replicas && !replicas.isEmpty())
                                .thenCompose(hasReplica -> hasReplica
                                        ? link.async()
                                                .waitForReplication(1, WAIT_MILLIS)
                                                .thenApply(replicas -> replicas > 0)
                                        : completedFuture(false))))
                .orElseGet(() -> completedFuture(false));
    }

    @Override
    public CompletableFuture<List<Queued>> unsaved(int most) {
        return run(UNSAVED, Stream.of(most))
                .thenApply(reply -> reply.lists().stream()
                        .map(entry -> new Queued(entry.text(0), ping(entry.text(1))))
                        .toList());
    }

    @Override
    public CompletableFuture<Void> markSaved(List<Queued> entries) {
        return run(
                        MARK_SAVED,
                        Stream.concat(Stream.of(SAVED_KEPT), entries.stream().map(Queued::id)))
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> restore(List<Ping> pings) {
        return run(RESTORE, pings.stream().flatMap(RedisLane::fields)).thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> markWhole() {
        return redis.run(keys.whole(), (commands, key) -> commands.set(key, "1"));
    }

    @Override
    public CompletableFuture<Tidied> tidy(Instant now) {
        return run(TIDY, Stream.of(now.toEpochMilli(), 0, now.minus(KEPT).toEpochMilli()))
                .thenApply(reply -> new Tidied(summary(reply), pings(reply.list(4))));
    }

    @Override
    public CompletableFuture<Summary> summary(Instant now, int latest) {
        return run(SUMMARY, Stream.of(now.toEpochMilli(), latest)).thenApply(RedisLane::summary);
    }

    private static Summary summary(ScriptReply reply) {
        return new Summary(reply.flag(0), reply.number(1), reply.number(2), pings(reply.list(3)));
    }

    @Override
    public CompletableFuture<Optional<List<Ping>>> search(Search search) {
        int resolution = Hexes.resolution(search.cells().get(0));
        Stream<Object> terms = Stream.of(
                search.from().latitude(),
                search.from().longitude(),
                search.meters(),
                search.limit(),
                search.now().toEpochMilli());
        return redis.script(
                        SEARCH,
                        keys.toSearch(resolution),
                        Stream.concat(terms, search.cells().stream().map(cell -> cell & SCORE_BITS))
                                .toArray())
                .thenApply(reply -> reply.flag(0) ? Optional.of(pings(reply.list(1))) : Optional.empty());
    }

    @Override
    public CompletableFuture<Map<Long, Long>> counts() {
        return redis.call(keys.counts(), (commands, key) -> commands.hgetall(key))
                .thenApply(counts -> counts.entrySet().stream()
                        .collect(Collectors.toMap(
                                cell -> COUNTED_HEADER | Long.parseLong(cell.getKey()),
                                cell -> Long.parseLong(cell.getValue()))));
    }

    @Override
    public CompletableFuture<Long> entriesOf(UserId rider) {
        return read(rider)
                .thenCombine(
                        entryIds(rider, Range.unbounded(), new ArrayList<>()),
                        (state, ids) -> ids.size() + state.stream().count());
    }

    @Override
    public CompletableFuture<Void> erase(UserId rider) {
        return entryIds(rider, Range.unbounded(), new ArrayList<>())
                .thenCompose(ids -> run(ERASE, Stream.concat(Stream.of(rider), ids.stream())))
                .thenRun(() -> {});
    }

    private CompletableFuture<List<String>> entryIds(UserId rider, Range<String> rest, List<String> found) {
        return redis.call(keys.stream(), (commands, key) -> commands.xrange(key, rest, Limit.from(WALKED_AT_ONCE)))
                .thenCompose(entries -> {
                    entries.stream()
                            .filter(entry ->
                                    rider.value().equals(entry.getBody().get("rider")))
                            .map(StreamMessage::getId)
                            .forEach(found::add);
                    return entries.size() < WALKED_AT_ONCE
                            ? completedFuture(found)
                            : entryIds(
                                    rider,
                                    Range.from(
                                            Range.Boundary.excluding(entries.get(WALKED_AT_ONCE - 1)
                                                    .getId()),
                                            Range.Boundary.unbounded()),
                                    found);
                });
    }

    private CompletableFuture<ScriptReply> run(Script script, Stream<?> arguments) {
        return redis.script(script, keys.all(), arguments.toArray());
    }

    /** A ping as the arguments that {@code lane.lua} expects. */
    private static Stream<Object> fields(Ping ping) {
        List<Long> cells = ping.online()
                ? requireNonNull(ping.location()).cells()
                : Collections.nCopies(IndexedPosition.RESOLUTIONS.size(), 0L);
        return Stream.concat(
                Stream.of(
                        ping.rider(),
                        Json.write(ping),
                        ping.at().toEpochMilli(),
                        ping.online() ? ping.onlineUntil().toEpochMilli() : 0),
                cells.stream().map(cell -> cell & SCORE_BITS));
    }

    private static List<Ping> pings(ScriptReply texts) {
        return texts.texts().stream().map(RedisLane::ping).toList();
    }

    private static Ping ping(String text) {
        return Json.read(text, Ping.class);
    }
}

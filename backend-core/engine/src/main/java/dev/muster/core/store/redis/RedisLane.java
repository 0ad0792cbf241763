package dev.muster.core.store.redis;

import static dev.muster.core.store.redis.LaneText.entry;
import static dev.muster.core.store.redis.LaneText.fields;
import static dev.muster.core.store.redis.LaneText.ping;
import static dev.muster.core.store.redis.LaneText.pings;
import static dev.muster.core.store.redis.LaneText.set;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.geo.Hexes;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.Crossings;
import dev.muster.core.riders.DroppedReport;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.riders.Tags;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One lane's keys share a hash tag, so a rider's state, its index and its stream change in one script. */
record RedisLane(
        ShardedRedis redis,
        Topology topology,
        ServerLinks<StatefulRedisConnection<String, String>> waiting,
        Keys.LaneKeys keys)
        implements RiderLane {
    private static final Script PUT = Script.writing("tags", "lane", "put-ping");
    private static final Script UNSAVED = Script.writing("tags", "lane", "unsaved-pings");
    private static final Script MARK_SAVED = Script.writing("tags", "lane", "mark-pings-saved");
    private static final Script RESTORE = Script.writing("tags", "lane", "restore-pings");
    private static final Script TIDY = Script.writing("tags", "lane", "tidy-lane", "lane-summary");
    private static final Script ERASE = Script.writing("tags", "lane", "erase-rider");
    private static final Script SET_TAGS = Script.writing("tags", "lane", "set-tags");
    private static final Script ADD_LATE = Script.writing("tags", "lane", "add-late-fix");
    private static final Script ADD_DROPS = Script.writing("tags", "lane", "add-drops");
    private static final Script LIST = Script.reading("tags", "lane", "list-lane");
    private static final Script COUNT_RIDER = Script.reading("tags", "lane", "count-rider");
    private static final Script SUMMARY = Script.reading("tags", "lane", "lane-summary");
    private static final Script SEARCH = Script.reading("tags", "search-lane");

    /** How many saved entries a stream keeps for other consumer groups. */
    private static final int SAVED_KEPT = 10_000;

    private static final int WAIT_MILLIS = 50;
    private static final int WALKED_AT_ONCE = 1_000;

    @Override
    public CompletableFuture<Optional<Ping>> read(UserId rider) {
        return redis.call(keys.latest(), (commands, key) -> commands.hget(key, rider.value()))
                .thenApply(text -> Optional.ofNullable(text).map(LaneText::ping));
    }

    @Override
    public CompletableFuture<PingWrite> put(
            Ping ping, @Nullable Instant after, int queueHolds, @Nullable Crossings crossings) {
        return run(
                        PUT,
                        Stream.of(
                                        Stream.of(after == null ? -1 : after.toEpochMilli(), queueHolds),
                                        fields(ping),
                                        Stream.ofNullable(crossings).map(some -> entry(ping.rider(), some)))
                                .flatMap(arguments -> arguments))
                .thenApply(reply -> PingWrite.valueOf(reply.text(0)));
    }

    @Override
    public CompletableFuture<List<Crossings>> crossings(int most) {
        return oldest(keys.crossings(), most, Crossings.class);
    }

    @Override
    public CompletableFuture<Void> removeCrossings(List<Crossings> sent) {
        return remove(keys.crossings(), sent.stream().map(each -> entry(each.rider(), each)));
    }

    @Override
    public CompletableFuture<Boolean> addLate(Ping late, int queueHolds) {
        return run(ADD_LATE, Stream.of(entry(late.rider(), late), queueHolds)).thenApply(reply -> reply.flag(0));
    }

    @Override
    public CompletableFuture<List<Ping>> late(int most) {
        return oldest(keys.late(), most, Ping.class);
    }

    @Override
    public CompletableFuture<Void> removeLate(List<Ping> saved) {
        return remove(keys.late(), saved.stream().map(each -> entry(each.rider(), each)));
    }

    @Override
    public CompletableFuture<Void> setTags(List<Tags.OfRider> tags) {
        return run(SET_TAGS, tags.stream().flatMap(each -> Stream.of(each.rider(), each.version(), set(each.tags()))))
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<List<Tags>> tags(List<UserId> riders) {
        String[] ids = riders.stream().map(UserId::value).toArray(String[]::new);
        return riders.isEmpty()
                ? completedFuture(List.of())
                : redis.call(keys.tags(), (commands, key) -> commands.hmget(key, ids))
                        .thenApply(found -> found.stream()
                                .map(each -> each.getValueOrElse(","))
                                .map(LaneText::tagsIn)
                                .toList());
    }

    @Override
    public CompletableFuture<Void> addDrops(UserId rider, List<DroppedReport> reports) {
        List<String> lines = new ArrayList<>(reports.stream().map(Json::write).toList());
        Collections.reverse(lines);
        long at = reports.get(reports.size() - 1).at().toEpochMilli();
        return run(ADD_DROPS, Stream.of(rider, at, DROPS_KEPT, String.join("\n", lines)))
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<List<DroppedReport>> drops(UserId rider) {
        return redis.call(keys.drops(), (commands, key) -> commands.hget(key, rider.value()))
                .thenApply(text -> requireNonNullElse(text, "")
                        .lines()
                        .map(line -> Json.read(line, DroppedReport.class))
                        .toList());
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
        return run(RESTORE, pings.stream().flatMap(LaneText::fields)).thenRun(() -> {});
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
        return search(search, Hexes.resolution(search.cells().get(0)), LaneText.scores(search));
    }

    @Override
    public CompletableFuture<Optional<List<Ping>>> searchByTags(Search search) {
        return search(search, COUNTED_AT, Stream.empty());
    }

    private CompletableFuture<Optional<List<Ping>>> search(Search search, int resolution, Stream<Long> scores) {

        Stream<Object> terms = Stream.of(
                search.from().latitude(),
                search.from().longitude(),
                search.meters(),
                search.limit(),
                search.now().toEpochMilli(),
                LaneText.filter(search.filter()));
        return redis.script(
                        SEARCH,
                        keys.toSearch(resolution, !search.filter().tags().isEmpty()),
                        Stream.concat(terms, scores).toArray())
                .thenApply(reply -> reply.flag(0) ? Optional.of(pings(reply.list(1))) : Optional.empty());
    }

    @Override
    public CompletableFuture<Listing> list(Tags tags, @Nullable RiderStatus status, Instant now, int most) {
        return run(
                        LIST,
                        Stream.of(
                                now.toEpochMilli(),
                                most,
                                MAX_LISTED_FROM,
                                set(tags),
                                status == null ? "" : status.word()))
                .thenApply(reply -> new Listing(pings(reply.list(1)), reply.flag(0)));
    }

    @Override
    public CompletableFuture<Map<Long, Long>> counts() {
        return redis.call(keys.counts(), (commands, key) -> commands.hgetall(key))
                .thenApply(LaneText::counts);
    }

    @Override
    public CompletableFuture<Long> entriesOf(UserId rider) {
        return run(COUNT_RIDER, Stream.of(rider))
                .thenCombine(
                        entryIds(rider, Range.unbounded(), new ArrayList<>()),
                        (state, ids) -> ids.size() + state.number(0));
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

    private <T> CompletableFuture<List<T>> oldest(String queue, int most, Class<T> type) {
        return redis.call(queue, (commands, key) -> commands.zrange(key, 0, most - 1L))
                .thenApply(entries -> entries.stream()
                        .map(entry -> LaneText.valueOf(entry, type))
                        .toList());
    }

    private CompletableFuture<Void> remove(String queue, Stream<String> entries) {
        String[] members = entries.toArray(String[]::new);
        return redis.run(queue, (commands, key) -> commands.zrem(key, members));
    }
}

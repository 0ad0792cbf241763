package dev.muster.core.store.redis;

import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.NodeTraits;
import dev.muster.core.fleet.Registry;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.NodeId;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

record RedisRegistry(ShardedRedis redis) implements Registry {
    private static final Script BEAT = Script.writing("fleet", "beat");
    private static final Script BRIEF_BEAT = Script.writing("fleet", "brief-beat");
    private static final Script PUT_REPORT = Script.writing("fleet", "put-report");
    private static final Script REQUEST_DRAIN = Script.writing("fleet", "request-drain");
    private static final Script LEAVE = Script.writing("fleet", "leave");
    private static final Script FORGET = Script.writing("fleet", "forget");
    private static final Script FORGOTTEN = Script.reading("fleet", "forgotten");
    private static final Script REPLACE_REPORT = Script.writing("fleet", "replace-report");
    private static final Script MEMBER_LIST = Script.reading("fleet", "member-list");
    private static final Script CLAIM = Script.writing("claim");

    @Override
    public CompletableFuture<Beat> beat(
            NodeId node, NodeTraits traits, Duration fleetLease, Duration presenceLease, MemberList known) {
        boolean brief = known.isLarge();
        return redis.script(
                        brief ? BRIEF_BEAT : BEAT,
                        brief ? redis.keys().registryAndRoll() : redis.keys().registry(),
                        node,
                        fleetLease.toMillis(),
                        presenceLease.toMillis(),
                        MemberText.words(traits),
                        known.roll().version())
                .thenApply(reply -> new Beat(
                        reply.flag(4)
                                ? MemberText.changed(
                                        known.roll(), reply.text(3), reply.list(0), node, fleetLease, presenceLease)
                                : MemberText.whole(brief ? reply.text(3) : "", reply.list(0)),
                        reply.flag(1),
                        reply.flag(2)));
    }

    @Override
    public CompletableFuture<Void> putReport(NodeId node, String report) {
        return redis.script(PUT_REPORT, redis.keys().registry(), node, report).thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> requestDrain(NodeId node) {
        return redis.script(REQUEST_DRAIN, redis.keys().registry(), node).thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Void> leave(NodeId node) {
        return redis.script(LEAVE, redis.keys().registry(), node).thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Boolean> forget(Member member) {
        String asRead =
                Clock.micros(member.lastBeat()) + " " + member.fleetLease().toMillis() + " "
                        + member.presenceLease().toMillis() + (member.left() ? " 1" : " 0");
        return redis.script(FORGET, redis.keys().registry(), member.id(), asRead, FORGOTTEN_KEPT.toMillis())
                .thenApply(reply -> reply.flag(0));
    }

    @Override
    public CompletableFuture<MemberList> forgotten() {
        return redis.script(FORGOTTEN, redis.keys().registry()).thenApply(reply -> MemberText.whole("", reply));
    }

    @Override
    public CompletableFuture<MemberList> memberList() {
        return redis.script(MEMBER_LIST, redis.keys().registry()).thenApply(reply -> MemberText.whole("", reply));
    }

    @Override
    public CompletableFuture<Map<NodeId, String>> reports() {
        return redis.call(redis.keys().reports(), (commands, key) -> commands.hgetall(key))
                .thenApply(fields -> {
                    Map<NodeId, String> reports = new HashMap<>();
                    fields.forEach((node, report) -> NodeId.parse(node).ifPresent(id -> reports.put(id, report)));
                    return reports;
                });
    }

    @Override
    public CompletableFuture<Void> replaceReport(NodeId node, String asRead, String report) {
        return redis.script(REPLACE_REPORT, redis.keys().registry(), node, asRead, report)
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Boolean> claim(String job, NodeId node, Duration time) {
        return redis.script(CLAIM, List.of(redis.keys().job(job)), node, ShardedRedis.millis(time))
                .thenApply(reply -> reply.flag(0));
    }
}

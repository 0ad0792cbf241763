package dev.muster.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;

import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Registry;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.WireEnum;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

record RedisRegistry(ShardedRedis redis) implements Registry {
    private static final Script BEAT = Script.writing("fleet", "beat");
    private static final Script REQUEST_DRAIN = Script.writing("fleet", "request-drain");
    private static final Script LEAVE = Script.writing("fleet", "leave");
    private static final Script FORGET = Script.writing("fleet", "forget");
    private static final Script FORGOTTEN = Script.reading("fleet", "forgotten");
    private static final Script REPLACE_REPORT = Script.writing("fleet", "replace-report");
    private static final Script MEMBER_LIST = Script.reading("fleet", "member-list");
    private static final Script CLAIM = Script.writing("claim");
    private static final String DATACENTER = "datacenter=";
    private static final String CAPABILITIES =
            Stream.of(Capability.values()).map(Capability::word).collect(Collectors.joining(" "));

    @Override
    public CompletableFuture<Beat> beat(
            NodeId node, String datacenter, Duration fleetLease, Duration presenceLease, String report) {
        return redis.script(
                        BEAT,
                        redis.keys().registry(),
                        node,
                        fleetLease.toMillis(),
                        presenceLease.toMillis(),
                        report,
                        CAPABILITIES + " " + DATACENTER + URLEncoder.encode(datacenter, UTF_8))
                .thenApply(reply -> new Beat(parseMembers(reply.list(0)), reply.flag(1), reply.flag(2)));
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
        return redis.script(FORGOTTEN, redis.keys().registry()).thenApply(RedisRegistry::parseMembers);
    }

    @Override
    public CompletableFuture<MemberList> memberList() {
        return redis.script(MEMBER_LIST, redis.keys().registry()).thenApply(RedisRegistry::parseMembers);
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

    private static MemberList parseMembers(ScriptReply reply) {
        List<String> fields = reply.list(1).texts();
        List<Member> members = new ArrayList<>();
        for (int i = 0; i < fields.size(); i += 2) {
            ScriptReply words = new ScriptReply(List.of(fields.get(i + 1).split(" ", -1)));
            NodeId.parse(fields.get(i))
                    .ifPresent(id -> members.add(new Member(
                            id,
                            micros(words, 0),
                            ofMillis(words.number(1)),
                            ofMillis(words.number(2)),
                            words.flag(3))));
        }
        return withWords(micros(reply, 0), members, reply.list(2).texts());
    }

    /** Ignores the names that only later versions know. */
    private static MemberList withWords(Instant at, List<Member> members, List<String> fields) {
        Map<NodeId, Set<Capability>> capabilities = new HashMap<>();
        Map<NodeId, String> datacenters = new HashMap<>();
        for (int i = 0; i < fields.size(); i += 2) {
            List<String> words = List.of(fields.get(i + 1).split(" ", -1));
            NodeId.parse(fields.get(i)).ifPresent(node -> {
                capabilities.put(
                        node,
                        words.stream()
                                .flatMap(word -> WireEnum.parse(Capability.class, word).stream())
                                .collect(Collectors.toSet()));
                words.stream()
                        .filter(word -> word.startsWith(DATACENTER))
                        .forEach(word ->
                                datacenters.put(node, URLDecoder.decode(word.substring(DATACENTER.length()), UTF_8)));
            });
        }
        return new MemberList(at, members, capabilities, datacenters);
    }

    private static Instant micros(ScriptReply reply, int index) {
        return Instant.EPOCH.plus(reply.number(index), ChronoUnit.MICROS);
    }
}

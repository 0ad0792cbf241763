package dev.muster.core.simulation;

import static java.time.Duration.ofSeconds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Identity;
import dev.muster.core.auth.Role;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.testing.Client;
import dev.muster.core.threads.Message;
import dev.muster.core.threads.ThreadInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Sends messages at random, and checks how they are stored and pushed. It uses a direct thread, and a group whose size
 * keeps crossing {@code threads.channel-above}.
 */
final class MessageReferee {
    private static final Identity SERVICE = new Identity.Staff(Role.SERVICE, "test");

    private static final Duration PUSHED_WITHIN = ofSeconds(2);

    private final Scenario scenario;
    private final World world;
    private final List<String> threads = new ArrayList<>();
    private final Map<String, Long> acknowledged = new TreeMap<>();
    /**
     * The users who are being added to the group. Each may become a member at any moment between the request and its
     * response.
     */
    private final List<String> joining = new ArrayList<>();
    /** For each user, the messages of the group that were committed while they were neither in it nor joining. */
    private final Map<String, Set<Long>> forbidden = new HashMap<>();

    private final Map<List<Object>, Long> pushed = new HashMap<>();
    private long lastCheckedSeq;
    private long unblocks;
    private int sends;
    private boolean idle;

    MessageReferee(Scenario scenario) {
        this.scenario = scenario;
        world = scenario.world;
    }

    void begin() {
        for (List<String> members : List.of(List.of("a", "b"), List.of("a", "c", "d", "e"))) {
            threads.add(world.call(
                            scenario.faults.hosts().get(0), "POST /v1/threads", Client.json("{'members':%s}", members))
                    .get("thread")
                    .asText());
        }
        World.StoreListener others = world.storeListener;
        world.storeListener = (method, arguments) -> {
            others.applied(method, arguments);
            if (method.equals("append")) {
                recordNonMembers();
            } else if (method.equals("unblock")) {
                unblocks++;
            }
        };
        act();
    }

    void stopActing() {
        idle = true;
    }

    void sent(ConnectionRecord connection, JsonNode frame) {
        if (frame.get("type").asText().equals("message")) {
            String thread = frame.get("thread").asText();
            long seq = frame.get("seq").asLong();
            Long before = pushed.put(List.of(connection, thread), seq);
            boolean direct = thread.equals(threads.get(0));
            scenario.require(
                    before == null || (direct ? seq == before + 1 : seq > before),
                    "Messages are pushed once, in order",
                    connection,
                    before,
                    frame);
            scenario.require(
                    direct
                            ? connection.user.compareTo("b") <= 0
                            : !forbidden.getOrDefault(connection.user, Set.of()).contains(seq),
                    "Only members are pushed a message",
                    connection,
                    frame);
        }
    }

    void check() {
        for (String thread : threads) {
            List<Message> log = log(thread);
            scenario.require(
                    log.stream().map(Message::text).distinct().count() == log.size(),
                    "A repeated send is one message",
                    log);
            acknowledged.forEach((text, seq) -> scenario.require(
                    !text.startsWith(thread)
                            || log.get(seq.intValue() - 1).text().equals(text),
                    "An acknowledged message has its number",
                    text,
                    seq));
            for (ConnectionRecord connection : scenario.connections) {
                ThreadInfo.ThreadMember member = info(thread).members().get(new UserId(connection.user));
                // A node stamps a hello and a message by its own reckoning of the store's clock.
                if (connection.isLive()
                        && member != null
                        && log.size() > member.joinedAfter()
                        && log.get(log.size() - 1).at().isAfter(connection.welcomedAt.plus(Scenario.RECOVERY_MARGIN))) {
                    scenario.require(
                            pushed.getOrDefault(List.of(connection, thread), 0L) == log.size(),
                            "Every member ends with the last message",
                            connection,
                            thread,
                            log.size());
                }
            }
        }
    }

    /** Checks the members who were connected, and in the thread, a while before the message was sent. */
    private void checkPushed(String thread, long seq, Instant sentAt) {
        Instant settled = sentAt.minus(Scenario.RECOVERY_MARGIN);
        Map<UserId, ThreadInfo.ThreadMember> members = info(thread).members();
        for (ConnectionRecord connection : scenario.connections) {
            ThreadInfo.ThreadMember member = members.get(new UserId(connection.user));
            if (scenario.isCurrent(connection)
                    && connection.welcomedAt.isBefore(settled)
                    && member != null
                    && member.joinedAt().isBefore(settled)) {
                FaultLog log = scenario.log;
                // A connection that missed its invitation to a large group follows it from the next re-read.
                Instant since = thread.equals(threads.get(0))
                        ? sentAt.minus(FaultLog.TO_NOTICE)
                        : settled.minus(Scenario.REREAD);
                scenario.requireUnless(
                        log.mayHaveFailed(connection.user, since)
                                || log.mayBeRestoring(connection.user, connection.host, since)
                                || log.anySince(
                                        since,
                                        Occurrence.of(Fault.BAD_MESSAGES)
                                                .or(Occurrence.of(Fault.OF_THE_DURABLE_STORE))
                                                .or(Occurrence.on(connection.host))
                                                .or(Occurrence.of(Fault.CUT_OFF)))
                                || log.anyNodeStruckBetween(since, world.time.now()),
                        () -> pushed.getOrDefault(List.of(connection, thread), 0L) >= seq,
                        thread.equals(threads.get(0))
                                ? "A direct message is pushed in time"
                                : "A group's message is pushed in time",
                        connection,
                        thread,
                        seq);
            }
        }
    }

    private void act() {
        if (idle) {
            return;
        }
        String user = world.anyOf(Scenario.USERS);
        if (world.chance(0.2)) {
            boolean adds = world.chance(0.6);
            List<String> added = adds ? List.of(user) : List.of();
            joining.addAll(added);
            call(
                    SERVICE,
                    (adds ? "PUT" : "DELETE") + " /v1/threads/{t}/members/{id}",
                    "",
                    answer -> added.forEach(joining::remove),
                    () -> added.forEach(joining::remove),
                    user,
                    threads.get(1));
        } else {
            String thread = world.anyOf(threads);
            String text = thread + " " + sends++;
            boolean blocked = thread.equals(threads.get(0)) && isBlockedByPartner(user);
            long unblocksBefore = unblocks;
            Instant sentAt = world.time.now();
            do {
                call(
                        new Identity.User(new UserId(user), Instant.EPOCH, Instant.MAX),
                        "POST /v1/threads/{t}/messages",
                        Client.json("{'clientId':%s,'text':%s}", text, text),
                        answer -> {
                            long seq = answer.get("seq").asLong();
                            world.time.after(PUSHED_WITHIN, () -> checkPushed(thread, seq, sentAt));
                            scenario.require(
                                    !blocked || unblocks > unblocksBefore,
                                    "A blocked user sends nothing in the direct thread",
                                    text);
                            scenario.require(
                                    acknowledged.computeIfAbsent(text, first -> seq) == seq,
                                    "A repeated send has the same number",
                                    text);
                        },
                        () -> {},
                        thread);
            } while (world.chance(0.3));
        }
        world.time.after(world.upTo(ofSeconds(2)), this::act);
    }

    private void call(
            Identity caller, String route, String body, Consumer<JsonNode> answered, Runnable failed, String... ids) {
        Futures.when(
                world.callAsync(world.anyOf(scenario.faults.hosts()), caller, route, body, ids), answered, failure -> {
                    failed.run();
                    scenario.require(
                            failure instanceof Unavailable
                                    || (failure instanceof Refusal refusal && refusal.code() == Refusal.Code.FORBIDDEN),
                            "A request fails only for want of a store",
                            failure);
                });
    }

    private boolean isBlockedByPartner(String user) {
        return Futures.join(
                world.durable.blocks().hasBlocked(new UserId(user.equals("a") ? "b" : "a"), new UserId(user)));
    }

    private void recordNonMembers() {
        Set<UserId> members = info(threads.get(1)).members().keySet();
        for (Message message : log(threads.get(1))) {
            if (message.seq() > lastCheckedSeq) {
                lastCheckedSeq = message.seq();
                scenario.require(members.contains(message.from()), "Only members send", message);
                Scenario.USERS.stream()
                        .filter(user -> !members.contains(new UserId(user)) && !joining.contains(user))
                        .forEach(user -> forbidden
                                .computeIfAbsent(user, none -> new HashSet<>())
                                .add(message.seq()));
            }
        }
    }

    private ThreadInfo info(String thread) {
        return Futures.join(world.durable.threads().info(new ThreadId(thread))).orElseThrow();
    }

    private List<Message> log(String thread) {
        return Futures.join(world.durable.threads().messages(new ThreadId(thread), 1, Long.MAX_VALUE));
    }
}

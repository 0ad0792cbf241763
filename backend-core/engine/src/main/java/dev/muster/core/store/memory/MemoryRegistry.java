package dev.muster.core.store.memory;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.NodeTraits;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.Roll;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

final class MemoryRegistry implements Registry {

    private final Clock clock;
    private final Runnable onBeat;
    private final Map<NodeId, Member> members = new LinkedHashMap<>();
    private final Map<NodeId, Member> forgotten = new LinkedHashMap<>();
    private final Map<NodeId, String> reports = new LinkedHashMap<>();
    private final Map<NodeId, NodeTraits> traits = new HashMap<>();
    private final Set<NodeId> drains = new HashSet<>();
    private final Map<String, Expiring<NodeId>> jobs = new HashMap<>();
    private Instant forgottenUntil = Instant.MIN;

    /** The memory store has no thread of its own, so it does its housekeeping on each node's beat. */
    MemoryRegistry(Clock clock, Runnable onBeat) {
        this.clock = clock;
        this.onBeat = onBeat;
    }

    @Override
    public synchronized CompletableFuture<Beat> beat(
            NodeId node, NodeTraits its, Duration fleetLease, Duration presenceLease, MemberList known) {
        onBeat.run();
        Member before = members.put(node, new Member(node, clock.now(), fleetLease, presenceLease, false));

        traits.put(node, its);
        return memberList().thenApply(memberList -> new Beat(memberList, before != null, drains.contains(node)));
    }

    @Override
    public synchronized CompletableFuture<Void> putReport(NodeId node, String report) {
        if (report.isEmpty()) {
            reports.remove(node);
        } else if (members.containsKey(node)) {
            reports.put(node, report);
        }
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Void> requestDrain(NodeId node) {
        if (members.containsKey(node)) {
            drains.add(node);
        }
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Void> leave(NodeId node) {
        members.computeIfPresent(
                node, (id, old) -> new Member(id, clock.now(), old.fleetLease(), old.presenceLease(), true));
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Boolean> forget(Member member) {
        if (members.remove(member.id(), member)) {
            reports.remove(member.id());
            traits.remove(member.id());
            drains.remove(member.id());
            if (!member.left()) {
                forgotten
                        .values()
                        .removeIf(old -> old.lastBeat().plus(FORGOTTEN_KEPT).isBefore(clock.now()));
                forgotten.put(member.id(), member);
                forgottenUntil = clock.now().plus(FORGOTTEN_KEPT);
            }
        }
        return completedFuture(!members.containsKey(member.id()));
    }

    @Override
    public synchronized CompletableFuture<MemberList> forgotten() {
        List<Member> kept = clock.now().isBefore(forgottenUntil) ? List.copyOf(forgotten.values()) : List.of();
        return completedFuture(MemberList.of(
                clock.now(),
                "",
                kept.stream()
                        .map(member -> new Roll.Entry(member, Set.of(), ""))
                        .toList()));
    }

    @Override
    public synchronized CompletableFuture<MemberList> memberList() {
        return completedFuture(MemberList.of(
                clock.now(),
                "",
                members.values().stream()
                        .map(member -> {
                            NodeTraits its = requireNonNull(traits.get(member.id()));
                            return new Roll.Entry(member, its.capabilities(), its.datacenter());
                        })
                        .toList()));
    }

    @Override
    public synchronized CompletableFuture<Map<NodeId, String>> reports() {
        return completedFuture(new LinkedHashMap<>(reports));
    }

    @Override
    public synchronized CompletableFuture<Void> replaceReport(NodeId node, String asRead, String report) {
        reports.replace(node, asRead, report);
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Boolean> claim(String job, NodeId node, Duration time) {
        Instant now = clock.now();
        jobs.values().removeIf(held -> held.isOverAt(now));
        Expiring<NodeId> held = jobs.get(job);
        if (held != null && !held.value().equals(node)) {
            return completedFuture(false);
        }
        jobs.put(job, new Expiring<>(node, now.plus(time)));
        return completedFuture(true);
    }

    synchronized void clear() {
        members.clear();
        forgotten.clear();
        reports.clear();
        traits.clear();
        jobs.clear();
        drains.clear();
    }
}

package dev.muster.core.store.differential;

import static dev.muster.core.store.differential.Operation.arguments;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.NodeTraits;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.Roll;
import dev.muster.core.model.NodeId;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.nearby.cells.Policies;
import dev.muster.core.nearby.heat.HeatStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Random operations on what the nodes share: the registry, its locks, and the cells' policies and counts. */
final class FleetOperations {
    private static final List<String> REPORTS = List.of("{}", "{\"a\":\"é\"}", "");

    /** Of no version that a store knows, so that a brief beat is answered in full. */
    private static final MemberList LARGE = MemberList.of(
            Instant.EPOCH,
            "",
            IntStream.rangeClosed(0, MemberList.SMALL_FLEET)
                    .mapToObj(number -> new Roll.Entry(
                            new Member(new NodeId("other", number), Instant.EPOCH, Duration.ZERO, Duration.ZERO, false),
                            Set.of(Capability.values()),
                            ""))
                    .toList());

    private final Choices choose;

    FleetOperations(Choices choose) {
        this.choose = choose;
    }

    Operation next() {
        NodeId node = choose.node();
        Duration time = choose.hours();
        Duration otherTime = choose.hours();
        String report = choose.among(REPORTS);
        String asRead = choose.among(REPORTS);
        String datacenter = choose.among(List.of("", "eu west+1"));
        String job = choose.among(List.of("reap", "sweep"));
        return switch (choose.below(20)) {
            case 0 -> step("requestDrain", arguments(node), on -> registry(on).requestDrain(node));
            case 1 -> step("leave", arguments(node), on -> registry(on).leave(node));
            case 2, 3 ->
                step(
                        "memberList",
                        "",
                        on -> registry(on).memberList().thenApply(list -> {
                            list.members().forEach(member -> on.membersRead.put(member.id(), member));
                            return list;
                        }));
            case 4, 5 ->
                step("forget", arguments(node), on -> {
                    Member member = on.membersRead.get(node);
                    return member == null
                            ? completedFuture("never read")
                            : registry(on).forget(member);
                });
            case 6 ->
                step(
                        "replaceReport",
                        arguments(node, asRead, report),
                        on -> registry(on).replaceReport(node, asRead, report));
            case 7, 8 ->
                step("claim", arguments(job, node, time), on -> registry(on).claim(job, node, time));
            case 9, 10 -> offer();
            case 11 -> step("forgotten", "", on -> registry(on).forgotten());
            case 12 -> putHeat(node);
            case 13, 14 ->
                step("putReport", arguments(node, report), on -> registry(on).putReport(node, report));
            case 15 ->
                step(
                        "briefBeat",
                        arguments(node, time, otherTime),
                        on -> registry(on)
                                .beat(node, NodeTraits.in(""), time, otherTime, LARGE)
                                .thenCompose(beat ->
                                        // A brief beat does not say the datacenter again.
                                        registry(on)
                                                .beat(
                                                        node,
                                                        NodeTraits.in(datacenter),
                                                        time,
                                                        otherTime,
                                                        MemberList.empty(Instant.EPOCH))
                                                .thenApply(again -> List.of(
                                                        beat.memberList()
                                                                .members()
                                                                .size(),
                                                        beat.wasListed(),
                                                        beat.drainRequested()))));
            default ->
                step(
                        "beat",
                        arguments(node, datacenter, time, otherTime),
                        on -> registry(on)
                                .beat(
                                        node,
                                        NodeTraits.in(datacenter),
                                        time,
                                        otherTime,
                                        MemberList.empty(Instant.EPOCH)));
        };
    }

    private Operation putHeat(NodeId node) {
        Map<String, Long> counts = choose.among(List.of(Map.of(), Map.of("00", 1L), Map.of("zz", 70_000L)));
        return new Operation(
                "putHeat",
                arguments(node, counts),
                on -> on.store().heat().put("gcpv9", node, counts, HeatStore.LONGEST),
                on -> on.store().heat().read("gcpv9"));
    }

    private Operation offer() {
        CellPolicy policy = new CellPolicy(choose.among(List.of(CellMode.values())), Duration.ZERO);
        Policies policies = new Policies(choose.below(12), Map.of("gcpv9", new Policies.CellState(policy, null, null)));
        return new Operation(
                "offer",
                arguments(policies.version(), policy.mode()),
                on -> on.store()
                        .policies()
                        .offer(policies)
                        .thenApply(stored -> List.of(stored.equals(policies) ? "taken" : "kept", stored)),
                on -> on.store().policies().read());
    }

    private static Registry registry(ComparedStore on) {
        return on.store().registry();
    }

    private static Operation step(String name, String arguments, Function<ComparedStore, CompletableFuture<?>> call) {
        return new Operation(
                name,
                arguments,
                call,
                on -> registry(on)
                        .memberList()
                        .thenCombine(registry(on).reports(), (members, reports) -> List.of(members, reports)));
    }
}

package dev.muster.core.ops.direct;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.RosterId;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Page;
import dev.muster.core.model.Route;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.LeasePage;
import dev.muster.core.ops.LeaseQuery;
import dev.muster.core.presence.AccountSnapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Pages through the nodes' rosters, and reads each device's lease from the store. A page costs the same at any size of
 * fleet.
 */
record LeasePager(OpsStores opsStores) {
    /** How many roster pages one request may read in search of rows that pass its filter. */
    private static final int MAX_READS = 6;

    private static final String CURSOR_MARK = " ";

    CompletableFuture<LeasePage> page(LeaseQuery query) {
        if (query.user() != null) {
            return ofUser(query.user(), query);
        } else if (query.expiring()) {
            return FleetReports.read(opsStores.reports()).thenCompose(fleet -> overdue(fleet, query));
        }
        return opsStores.registry().memberList().thenCompose(memberList -> {
            String[] cursor = query.cursor() == null
                    ? new String[] {"", Page.START}
                    : query.cursor().split(CURSOR_MARK, 2);
            List<NodeId> nodes = nodes(memberList, query)
                    .filter(node -> node.toString().compareTo(cursor[0]) >= 0)
                    .toList();
            boolean resumes = cursor.length == 2
                    && !nodes.isEmpty()
                    && nodes.get(0).toString().equals(cursor[0]);
            return fill(
                    new LeasePage(List.of(), 0, null),
                    query,
                    nodes,
                    resumes ? cursor[1] : Page.START,
                    MAX_READS + nodes.size());
        });
    }

    /** The account says where each device is, so no roster is read. */
    private CompletableFuture<LeasePage> ofUser(UserId user, LeaseQuery query) {
        return opsStores
                .leases()
                .inspect(user, Set.of())
                .thenCombine(
                        query.expiring() ? overdueDevices(user) : completedFuture(Set.<DeviceId>of()),
                        (account, overdue) -> new LeasePage(
                                account.devices().stream()
                                        .flatMap(device -> row(user, device).stream())
                                        .filter(row -> query.node() == null
                                                || row.node().equals(query.node()))
                                        .filter(row -> query.state() == null || row.state() == query.state())
                                        .filter(row -> !query.expiring() || overdue.contains(row.device()))
                                        .limit(query.size())
                                        .toList(),
                                0,
                                null));
    }

    private CompletableFuture<Set<DeviceId>> overdueDevices(UserId user) {
        return FleetReports.read(opsStores.reports())
                .thenApply(fleet -> fleet.reports().values().stream()
                        .flatMap(report -> report.overdue().stream())
                        .filter(entry -> entry.user().equals(user))
                        .map(RosterStore.ConnectedDevice::device)
                        .collect(Collectors.toSet()));
    }

    /** Empty for a device with no route, since only the route tells where and since when it is connected. */
    private static Optional<LeasePage.Row> row(UserId user, AccountSnapshot.Device device) {
        return Optional.ofNullable(device.route()).map(route -> row(user, device, route));
    }

    private static LeasePage.Row row(UserId user, AccountSnapshot.Device device, Route route) {
        return new LeasePage.Row(
                user,
                device.id(),
                device.state(),
                route.node().name(),
                route.connectedAt(),
                device.left() == null ? null : device.left().toMillis());
    }

    private CompletableFuture<LeasePage> overdue(FleetReports fleet, LeaseQuery query) {
        List<NodeId> nodes = nodes(fleet.memberList(), query)
                .filter(fleet.reports()::containsKey)
                .toList();
        return Futures.each(
                        nodes,
                        node -> rows(
                                node, requireNonNull(fleet.reports().get(node)).overdue(), query))
                .thenApply(pages -> new LeasePage(
                        pages.stream()
                                .flatMap(page -> page.rows().stream())
                                .filter(row -> row.leaseMs() != null)
                                .sorted(Comparator.comparing(row -> requireNonNull(row.leaseMs())))
                                .limit(query.size())
                                .toList(),
                        pages.stream().mapToInt(LeasePage::unreadable).sum(),
                        null));
    }

    private CompletableFuture<LeasePage> fill(
            LeasePage page, LeaseQuery query, List<NodeId> nodes, String cursor, int reads) {
        if (nodes.isEmpty() || reads == 0 || page.rows().size() >= query.size()) {
            return completedFuture(new LeasePage(
                    page.rows(), page.unreadable(), nodes.isEmpty() ? null : nodes.get(0) + CURSOR_MARK + cursor));
        }
        int size = query.state() == null ? query.size() - page.rows().size() : query.size();
        return opsStores
                .rosters()
                .connections()
                .page(RosterId.of(nodes.get(0)), cursor, size)
                .thenCompose(entries -> rows(nodes.get(0), entries.items(), query)
                        .thenCompose(more -> {
                            LeasePage longer = new LeasePage(
                                    Stream.concat(page.rows().stream(), more.rows().stream())
                                            .toList(),
                                    page.unreadable() + more.unreadable(),
                                    null);
                            return entries.next() == null
                                    ? fill(longer, query, nodes.subList(1, nodes.size()), Page.START, reads - 1)
                                    : fill(longer, query, nodes, entries.next(), reads - 1);
                        }));
    }

    private CompletableFuture<LeasePage> rows(
            NodeId node, List<RosterStore.ConnectedDevice> entries, LeaseQuery query) {
        AtomicInteger unreadable = new AtomicInteger();
        return Futures.each(
                        entries,
                        entry -> opsStores
                                .leases()
                                .inspect(entry.user(), Set.of(entry.device()))
                                .handle((account, failure) -> {
                                    unreadable.addAndGet(failure == null ? 0 : 1);
                                    return failure == null
                                            ? row(node, entry, account)
                                            : Optional.<LeasePage.Row>empty();
                                }))
                .thenApply(rows -> new LeasePage(
                        rows.stream()
                                .flatMap(Optional::stream)
                                .filter(row -> query.state() == null || row.state() == query.state())
                                .toList(),
                        unreadable.get(),
                        null));
    }

    /** Empty for a connection that has been released or replaced, and is only waiting to leave the roster. */
    private static Optional<LeasePage.Row> row(
            NodeId node, RosterStore.ConnectedDevice entry, AccountSnapshot account) {
        Route route = new Route(node, entry.connection());
        return account.device(entry.device())
                .filter(device -> device.route() == null || device.route().equals(route))
                .map(device -> row(entry.user(), device, route));
    }

    private static Stream<NodeId> nodes(MemberList memberList, LeaseQuery query) {
        return memberList.members().stream()
                .map(Member::id)
                .filter(node -> query.node() == null || node.name().equals(query.node()))
                .sorted(Comparator.comparing(NodeId::toString));
    }
}

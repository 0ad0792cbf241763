package dev.muster.core.ops.direct;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.ReportStore;
import dev.muster.core.fleet.RosterId;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.model.Page;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.report.NodeReport;
import dev.muster.core.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The places in the fleet's own records that name users, for erasure: rosters and reports. */
public record FleetUserData(ReportStore reports, RosterStore rosters, LeaseStore leases) {
    private static final int PAGE = 5_000;

    public List<UserDataSite> all() {
        return List.of(site("Nodes' rosters and watches", this::inRosters), site("Nodes' reports", this::inReports));
    }

    /** {@code find} returns the step that removes each mention. */
    private static UserDataSite site(
            String name, Function<UserId, CompletableFuture<List<Supplier<CompletableFuture<Void>>>>> find) {
        return new UserDataSite(
                UserDataSite.Store.LIVE,
                name,
                user -> find.apply(user).thenApply(mentions -> (long) mentions.size()),
                user -> find.apply(user)
                        .thenCompose(mentions -> Futures.each(mentions, Supplier::get))
                        .thenRun(() -> {}));
    }

    /** Takes the user off the rosters. It finds a living node's entries by the user's routes, so do it before those go. */
    public CompletableFuture<Void> eraseFromRosters(UserId user) {
        return all().get(0).erase().apply(user);
    }

    private CompletableFuture<List<Supplier<CompletableFuture<Void>>>> inRosters(UserId user) {
        List<Supplier<CompletableFuture<Void>>> mentions = new CopyOnWriteArrayList<>();
        return reports.registry()
                .memberList()
                .thenCompose(memberList -> routed(user)
                        .thenCompose(routed -> Futures.each(
                                memberList.members().stream()
                                        .flatMap(member -> RosterId.allOf(member.id()).stream())
                                        .toList(),
                                roster -> CompletableFuture.allOf(
                                        look(rosters.watches(), roster, List.of(user), mentions),
                                        connectionsOn(roster, user, routed, memberList)
                                                .thenCompose(entries ->
                                                        look(rosters.connections(), roster, entries, mentions))))))
                .thenApply(looked -> mentions);
    }

    /** A user whose keys are another program's has no routes. */
    private CompletableFuture<List<LeaseStore.Claim>> routed(UserId user) {
        return leases.inspect(user, Set.of())
                .thenApply(account -> account.devices().stream()
                        .flatMap(device -> Stream.ofNullable(device.route())
                                .map(route -> new LeaseStore.Claim(user, device.id(), route)))
                        .toList())
                .exceptionallyCompose(
                        failure -> RetryPolicy.mayPass(failure) ? failedFuture(failure) : completedFuture(List.of()));
    }

    /**
     * A living node removes an erased user's entries by itself, so only those that the routes name are looked for, whatever
     * the size of its roster. Any other node's roster is searched.
     */
    private CompletableFuture<List<RosterStore.ConnectedDevice>> connectionsOn(
            RosterId roster, UserId user, List<LeaseStore.Claim> routed, MemberList memberList) {
        return memberList.isAlive(roster.node()) && memberList.has(roster.node(), Capability.ROSTER_ERASURE)
                ? completedFuture(routed.stream()
                        .filter(claim -> claim.route().node().equals(roster.node()))
                        .map(LeaseStore.Claim::entry)
                        .toList())
                : search(roster, user, Page.START, new ArrayList<>());
    }

    private CompletableFuture<List<Supplier<CompletableFuture<Void>>>> inReports(UserId user) {
        List<Supplier<CompletableFuture<Void>>> mentions = new CopyOnWriteArrayList<>();
        Registry registry = reports.registry();
        CompletableFuture<Void> inRegistry = registry.reports()
                .thenAccept(texts -> texts.forEach((node, text) -> without(user, text)
                        .ifPresent(rest -> mentions.add(() -> registry.replaceReport(node, text, rest)))));
        // This may put a report back over its successor, for the second until the next.
        CompletableFuture<?> onShards = registry.memberList()
                .thenCompose(members -> Futures.each(
                        members.members(),
                        member -> reports.onItsShard(member.id())
                                .thenAccept(found -> found.flatMap(text -> without(user, text))
                                        .ifPresent(rest -> mentions.add(() ->
                                                reports.put(member.id(), new ReportStore.Stored(rest, false)))))));
        CompletableFuture<?> inSummaries = Futures.each(
                FleetSummary.SLOTS,
                slot -> reports.board()
                        .get(slot, FleetSummary.NAME)
                        .thenAccept(found -> found.map(text -> Json.read(text, FleetSummary.class))
                                .filter(summary ->
                                        !summary.without(user::equals).equals(summary))
                                .ifPresent(summary ->
                                        mentions.add(() -> reports.board().remove(slot, FleetSummary.NAME)))));
        return CompletableFuture.allOf(inRegistry, onShards, inSummaries).thenApply(looked -> mentions);
    }

    /** Empty if the report does not name the user. */
    private static Optional<String> without(UserId user, String text) {
        NodeReport report = Json.read(text, NodeReport.class);
        return Optional.of(report.without(user))
                .filter(rest -> !rest.equals(report))
                .map(Json::write);
    }

    private static <T> CompletableFuture<List<Void>> look(
            RosterStore.Entries<T> store,
            RosterId roster,
            List<T> entries,
            List<Supplier<CompletableFuture<Void>>> mentions) {
        return Futures.each(
                entries,
                entry -> store.contains(roster, entry).thenAccept(listed -> {
                    if (listed) {
                        mentions.add(() -> store.remove(roster, List.of(entry)));
                    }
                }));
    }

    private CompletableFuture<List<RosterStore.ConnectedDevice>> search(
            RosterId roster, UserId user, String cursor, List<RosterStore.ConnectedDevice> found) {
        return rosters.connections().page(roster, cursor, PAGE).thenCompose(page -> {
            page.items().stream().filter(entry -> entry.user().equals(user)).forEach(found::add);
            return page.next() == null ? completedFuture(found) : search(roster, user, page.next(), found);
        });
    }
}

package dev.muster.core.ops.direct;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Page;
import dev.muster.core.model.UserId;
import dev.muster.core.report.NodeReport;
import dev.muster.core.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The places in the fleet's own records that name users, for erasure: rosters and reports. */
public record FleetUserData(Registry registry, RosterStore rosters) {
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

    private CompletableFuture<List<Supplier<CompletableFuture<Void>>>> inRosters(UserId user) {
        List<Supplier<CompletableFuture<Void>>> mentions = new CopyOnWriteArrayList<>();
        return registry.memberList()
                .thenCompose(memberList -> Futures.each(
                        memberList.members().stream().map(Member::id).toList(),
                        node -> CompletableFuture.allOf(
                                walk(
                                        cursor -> rosters.connections(node, cursor, PAGE),
                                        Page.START,
                                        entry -> entry.user().equals(user),
                                        entry -> mentions.add(() -> rosters.remove(node, entry))),
                                walk(
                                        cursor -> rosters.watches(node, cursor, PAGE),
                                        Page.START,
                                        user::equals,
                                        watched -> mentions.add(() -> rosters.removeWatch(node, watched))))))
                .thenApply(walked -> mentions);
    }

    private CompletableFuture<List<Supplier<CompletableFuture<Void>>>> inReports(UserId user) {
        return registry.reports().thenApply(reports -> {
            List<Supplier<CompletableFuture<Void>>> mentions = new ArrayList<>();
            reports.forEach((node, text) -> {
                NodeReport report = Json.read(text, NodeReport.class);
                if (report.overdue().stream().anyMatch(entry -> entry.user().equals(user))) {
                    mentions.add(() -> registry.replaceReport(node, text, Json.write(report.without(user))));
                }
            });
            return mentions;
        });
    }

    private static <T> CompletableFuture<Void> walk(
            Function<String, CompletableFuture<Page<T>>> pages, String cursor, Predicate<T> wanted, Consumer<T> found) {
        return pages.apply(cursor).thenCompose(page -> {
            page.items().stream().filter(wanted).forEach(found);
            return page.next() == null ? Futures.done() : walk(pages, page.next(), wanted, found);
        });
    }
}

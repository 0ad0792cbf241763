package dev.muster.console.screen.leases;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.model.UserMatches;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.LeasePage;
import dev.muster.core.ops.LeaseQuery;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Finds the devices of the users that some text stands for, wherever in the pages they are, at a bounded cost. */
record LeaseSearch(Inspector inspector) {
    private static final int MAX_USERS = 20;

    /** {@code shortfall} says who was not searched for, and is empty if everybody was. */
    record Result(LeasePage page, Optional<String> shortfall) {}

    private record Users(List<UserId> ids, Optional<String> shortfall) {}

    /** {@code filter}'s node, state and {@code expiring} apply too. */
    CompletableFuture<Result> find(String text, LeaseQuery filter) {
        UserId exact = new UserId(text);
        return matching(text)
                .thenCompose(users -> Futures.each(
                                Stream.concat(Stream.of(exact), users.ids().stream())
                                        .distinct()
                                        .toList(),
                                user -> devicesOf(user, filter))
                        .thenApply(rows -> new Result(
                                new LeasePage(
                                        rows.stream().flatMap(List::stream).toList(), 0, null),
                                users.shortfall())));
    }

    /** The index is in the durable store. Without it, a whole id is still found. */
    private CompletableFuture<Users> matching(String text) {
        return inspector
                .users()
                .search(text, MAX_USERS)
                .thenApply(found -> new Users(
                        found.matches().stream().map(UserMatches.Match::user).toList(),
                        found.more()
                                ? Optional.of("only the first " + MAX_USERS + " users who match. Type more")
                                : Optional.of("the index of users is still being built")
                                        .filter(any -> found.indexing())))
                .exceptionally(failure -> new Users(
                        List.of(), Optional.of("only a whole id is searched for. " + Futures.message(failure))));
    }

    private CompletableFuture<List<LeasePage.Row>> devicesOf(UserId user, LeaseQuery filter) {
        return inspector
                .leases(new LeaseQuery(filter.node(), filter.state(), filter.expiring(), filter.size(), null, user))
                .thenApply(found -> {
                    // A node of the first release ignores the user, and gives its first page.
                    if (found.next() != null
                            || found.rows().stream().anyMatch(row -> !row.user().equals(user))) {
                        throw new Refusal(
                                Refusal.Code.CONFLICT,
                                "This node is too old to find a user's leases. Look them up under Users.");
                    }
                    return found.rows();
                });
    }
}

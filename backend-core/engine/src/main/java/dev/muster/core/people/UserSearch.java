package dev.muster.core.people;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Ids;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.model.UserMatches;
import dev.muster.core.model.UserMatches.Match;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Finds users by the start of their id, or of a word of their name. It may be used from any thread. */
public record UserSearch(SearchIndex index, Directory directory) {
    private static final int LONGEST_QUESTION = 256;

    /** Hits that are out of date, or that repeat a user, are passed over up to this many. */
    private static final int MAX_HITS = 2_000;

    private record Found(List<Match> matches, boolean more) {}

    public CompletableFuture<UserMatches> find(String text, int limit) {
        Ids.checkText("q", text, LONGEST_QUESTION);
        String question = SearchTerms.fold(text);
        if (question.isEmpty()) {
            throw Refusal.badInput("Give the start of an id, or of a word of a name, to search for.");
        }
        return look(question, limit, 2 * limit + 1)
                .thenCombine(
                        index.backfill(),
                        (found, backfill) -> new UserMatches(found.matches(), found.more(), !backfill.isDone()));
    }

    private CompletableFuture<Found> look(String question, int limit, int most) {
        return index.startingWith(SearchTerms.cut(question), most).thenCompose(hits -> {
            List<UserId> users =
                    hits.stream().map(SearchIndex.Hit::user).distinct().toList();
            boolean allHits = hits.size() < most;
            return confirm(question, users, limit + 1).thenCompose(matches -> {
                if (matches.size() > limit) {
                    return completedFuture(new Found(matches.subList(0, limit), true));
                }
                return allHits || most >= MAX_HITS
                        ? completedFuture(new Found(matches, !allHits))
                        : look(question, limit, Math.min(MAX_HITS, 4 * most));
            });
        });
    }

    /** Reads only as many profiles as it takes to confirm the wanted number of users. */
    private CompletableFuture<List<Match>> confirm(String question, List<UserId> users, int wanted) {
        CompletableFuture<List<Match>> all = completedFuture(List.of());
        for (List<UserId> some : Futures.batches(users, wanted)) {
            all = all.thenCompose(found -> found.size() >= wanted
                    ? completedFuture(found)
                    : Futures.each(some, this::named)
                            .thenApply(read -> Stream.concat(found.stream(), read.stream())
                                    .filter(match -> SearchTerms.match(question, match.user(), match.name()))
                                    .toList()));
        }
        return all;
    }

    private CompletableFuture<Match> named(UserId user) {
        return directory.profile(user).thenApply(profile -> new Match(user, profile.name()));
    }
}

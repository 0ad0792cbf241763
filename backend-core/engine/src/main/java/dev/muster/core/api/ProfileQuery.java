package dev.muster.core.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import dev.muster.core.people.People;
import dev.muster.core.threads.FellowMembers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Names and avatars, for an app to draw its friends and the members of its threads. */
record ProfileQuery(People people, FellowMembers fellows, int mostUsers) {
    @SchemaName("ProfileSummary")
    record Summary(
            UserId user, @Nullable String name, @Nullable String avatar) {}

    @SchemaName("ProfileSummaries")
    record Summaries(List<Summary> users) {}

    Endpoint endpoint() {
        return Endpoint.of(
                        "POST /v1/profiles/query",
                        Access.USER_OR_SERVICE,
                        "Read the names and avatars of friends and fellow members",
                        Summaries.class,
                        request -> read(
                                request.viewer(),
                                request.body(UserEndpoints.UserList.class).users().stream()
                                        .distinct()
                                        .toList()))
                .withBody(UserEndpoints.UserList.class);
    }

    private CompletableFuture<Summaries> read(@Nullable UserId viewer, List<UserId> users) {
        if (users.size() > mostUsers) {
            throw Refusal.pastLimit("users in one query", mostUsers, "limits.watch");
        }
        return (viewer == null ? completedFuture(users) : knownTo(viewer, users))
                .thenCompose(known -> people.readProfiles(known)
                        .thenApply(profiles -> new Summaries(IntStream.range(0, known.size())
                                .mapToObj(i -> new Summary(
                                        known.get(i),
                                        profiles.get(i).name(),
                                        profiles.get(i).avatar()))
                                .toList())));
    }

    private CompletableFuture<List<UserId>> knownTo(UserId viewer, List<UserId> users) {
        return people.relations().read(viewer).thenCompose(relations -> {
            Predicate<UserId> isClose =
                    user -> user.equals(viewer) || relations.friends().contains(user);
            return fellows.among(users.stream().filter(isClose.negate()).toList(), viewer)
                    .thenApply(members ->
                            users.stream().filter(isClose.or(members::contains)).toList());
        });
    }
}

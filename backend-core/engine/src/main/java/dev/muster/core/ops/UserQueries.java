package dev.muster.core.ops;

import static dev.muster.core.auth.Role.SUPPORT;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.State;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.model.UserMatches;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What an {@link Inspector} can look up about people: who, and when. None of it holds a position or a message's text. */
public interface UserQueries {
    int USUAL_PAGE = 20;
    int LONGEST_PAGE = 100;

    /** {@code state} is the friend's true one, and null if their shard could not be read. */
    @SchemaName("UserFriend")
    record Friend(
            UserId user, @Nullable String name, @Nullable State state) {}

    /** {@code total} counts every page. {@code next} is the {@code after} of the following page, and null on the last. */
    @SchemaName("UserFriends")
    record Friends(
            List<Friend> friends, int total, @Nullable UserId next) {}

    @OpsEndpoint(at = "GET /v1/ops/search", role = SUPPORT, summary = "Find users and riders by id or name")
    CompletableFuture<UserMatches> search(
            @Param(value = "q", about = "The start of an id, or of a word of a name, in any letter case") String text,
            @Param(value = "limit", about = "The most to give", byDefault = USUAL_PAGE, max = LONGEST_PAGE) int limit);

    @OpsEndpoint(at = "GET /v1/ops/users/{id}/friends", role = SUPPORT, summary = "Page through a user's friends")
    CompletableFuture<Friends> friends(
            @Param("id") UserId user,
            @Param(value = "q", about = "Only those whose id holds this text, in any letter case") @Nullable
                    String text,
            @Param(value = "after", about = "The next of the page before") @Nullable UserId after,
            @Param(value = "limit", about = "The most to give", byDefault = USUAL_PAGE, max = LONGEST_PAGE) int limit);

    @OpsEndpoint(at = "GET /v1/ops/users/{id}/sessions", role = SUPPORT, summary = "List a user's sessions")
    CompletableFuture<UserSessions> sessions(
            @Param("id") UserId user,
            @Param(value = "from", about = "By default a day before to") @Nullable Instant from,
            @Param(value = "to", about = "By default now") @Nullable Instant to);

    @OpsEndpoint(
            at = "GET /v1/ops/users/{id}/connected",
            role = SUPPORT,
            summary = "Say whether a user was connected at a moment")
    CompletableFuture<UserMoment> connectedAt(
            @Param("id") UserId user, @Param(value = "at", about = "The moment") Instant time);

    @OpsEndpoint(
            at = "GET /v1/ops/users/{id}/threads/{thread}/delivery",
            role = SUPPORT,
            summary = "Say why a message did or did not reach a member")
    CompletableFuture<DeliveryReport> delivery(
            @Param("id") UserId user,
            @Param("thread") ThreadId thread,
            @Param(value = "seq", about = "The message's number; by default the last") @Nullable Long seq);
}

package dev.muster.core.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Blocks;
import dev.muster.core.people.Friendship;
import dev.muster.core.people.People;
import dev.muster.core.people.Profile;
import dev.muster.core.people.ProfilePatch;
import dev.muster.core.presence.LastSeenText;
import dev.muster.core.presence.Seen;
import dev.muster.core.presence.Statuses;
import dev.muster.core.text.Json;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What an app and its backend call: friends, blocks, profiles and presence. */
public record UserEndpoints(People people, Blocks blocks, Statuses statuses, Clock clock) {
    @SchemaName("Friends")
    record Friends(List<UserId> friends) {}

    @SchemaName("BlockList")
    record BlockList(List<UserId> blocks) {}

    @SchemaName("Query")
    record Query(List<UserId> users) {
        Query {
            Json.requiredList(users, "users");
        }
    }

    @SchemaName("Presence")
    record Presence(@JsonUnwrapped Seen seen, @Nullable String lastSeenText) {}

    @SchemaName("Presences")
    record Presences(List<Presence> users) {}

    public List<Endpoint> all() {
        return List.of(
                Endpoint.of(
                        "PUT /v1/users/{id}/friends/{other}",
                        Who.SERVICE,
                        "Make two users friends",
                        call -> people.befriend(friendship(call))),
                Endpoint.of(
                        "DELETE /v1/users/{id}/friends/{other}",
                        Who.SERVICE,
                        "End a friendship",
                        call -> people.unfriend(friendship(call))),
                Endpoint.of(
                        "GET /v1/users/{id}/friends",
                        Who.SELF_OR_SERVICE,
                        "List a user's friends",
                        Friends.class,
                        this::friends),
                Endpoint.of(
                        "PUT /v1/users/{id}/blocks/{other}",
                        Who.SELF_OR_SERVICE,
                        "Block a user",
                        call -> blocks.block(call.user(), other(call))),
                Endpoint.of(
                        "DELETE /v1/users/{id}/blocks/{other}",
                        Who.SELF_OR_SERVICE,
                        "Unblock a user",
                        call -> blocks.unblock(call.user(), other(call))),
                Endpoint.of(
                        "GET /v1/users/{id}/blocks",
                        Who.SELF_OR_SERVICE,
                        "List those whom a user has blocked",
                        BlockList.class,
                        call -> blocks.list(call.user()).thenApply(BlockList::new)),
                Endpoint.of(
                        "GET /v1/users/{id}/profile",
                        Who.SELF_OR_SERVICE,
                        "Read a profile",
                        Profile.class,
                        call -> people.profiles().read(call.user())),
                Endpoint.of(
                                "PATCH /v1/users/{id}/profile",
                                Who.SELF_OR_SERVICE,
                                "Change a profile",
                                Profile.class,
                                this::patchProfile)
                        .taking(ProfilePatch.class),
                Endpoint.of(
                        "GET /v1/users/{id}/presence",
                        Who.USER_OR_SERVICE,
                        "Read a user's presence",
                        Presence.class,
                        this::presence),
                Endpoint.of(
                                "POST /v1/presence/query",
                                Who.USER_OR_SERVICE,
                                "Read the presence of many users",
                                Presences.class,
                                this::query)
                        .taking(Query.class));
    }

    private static Friendship friendship(Call call) {
        return new Friendship(call.user(), other(call));
    }

    private static UserId other(Call call) {
        return new UserId(call.path("other"));
    }

    private CompletableFuture<Friends> friends(Call call) {
        return people.relations()
                .read(call.user())
                .thenApply(relations ->
                        new Friends(relations.friends().stream().sorted().toList()));
    }

    private CompletableFuture<Profile> patchProfile(Call call) {
        return people.patch(call.user(), call.body(ProfilePatch.class));
    }

    private CompletableFuture<Presence> presence(Call call) {
        return statuses.query(call.viewer(), List.of(call.user())).thenApply(seen -> withText(seen.get(0)));
    }

    private CompletableFuture<Presences> query(Call call) {
        return statuses.query(call.viewer(), call.body(Query.class).users())
                .thenApply(
                        seen -> new Presences(seen.stream().map(this::withText).toList()));
    }

    private Presence withText(Seen seen) {
        return new Presence(seen, seen.lastSeen() == null ? null : LastSeenText.of(seen.lastSeen(), clock.now()));
    }
}

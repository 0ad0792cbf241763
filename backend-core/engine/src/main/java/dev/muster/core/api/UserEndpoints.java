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
import dev.muster.core.presence.Presence;
import dev.muster.core.presence.VisiblePresence;
import dev.muster.core.repair.OnlineUsers;
import dev.muster.core.text.Json;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What an app and its backend call: friends, blocks, profiles and presence. */
record UserEndpoints(People people, Blocks blocks, Presence presence, OnlineUsers online, Clock clock) {
    @SchemaName(value = "FriendList", alias = "Friends")
    record Friends(List<UserId> friends) {}

    @SchemaName("BlockList")
    record BlockList(List<UserId> blocks) {}

    @SchemaName(value = "UserList", alias = "Query")
    record UserList(List<UserId> users) {
        UserList {
            Json.requiredList(users, "users");
        }
    }

    @SchemaName("Presence")
    record UserPresence(
            @JsonUnwrapped VisiblePresence seen, @Nullable String lastSeenText) {}

    @SchemaName(value = "PresenceList", alias = "Presences")
    record UserPresences(List<UserPresence> users) {}

    List<Endpoint> all() {
        return List.of(
                Endpoint.of(
                        "PUT /v1/users/{id}/friends/{other}",
                        Access.SERVICE,
                        "Make two users friends",
                        request -> people.befriend(friendship(request))),
                Endpoint.of(
                        "DELETE /v1/users/{id}/friends/{other}",
                        Access.SERVICE,
                        "End a friendship",
                        request -> people.unfriend(friendship(request))),
                Endpoint.of(
                        "GET /v1/users/{id}/friends",
                        Access.SELF_OR_SERVICE,
                        "List a user's friends",
                        Friends.class,
                        this::friends),
                Endpoint.of(
                        "PUT /v1/users/{id}/blocks/{other}",
                        Access.SELF_OR_SERVICE,
                        "Block a user",
                        request -> blocks.block(request.user(), other(request))),
                Endpoint.of(
                        "DELETE /v1/users/{id}/blocks/{other}",
                        Access.SELF_OR_SERVICE,
                        "Unblock a user",
                        request -> blocks.unblock(request.user(), other(request))),
                Endpoint.of(
                        "GET /v1/users/{id}/blocks",
                        Access.SELF_OR_SERVICE,
                        "List those whom a user has blocked",
                        BlockList.class,
                        request -> blocks.list(request.user()).thenApply(BlockList::new)),
                Endpoint.of(
                        "GET /v1/users/{id}/profile",
                        Access.SELF_OR_SERVICE,
                        "Read a profile",
                        Profile.class,
                        request -> people.profiles().read(request.user())),
                Endpoint.of(
                                "PATCH /v1/users/{id}/profile",
                                Access.SELF_OR_SERVICE,
                                "Change a profile",
                                Profile.class,
                                this::patchProfile)
                        .withBody(ProfilePatch.class),
                Endpoint.of(
                        "GET /v1/users/{id}/presence",
                        Access.USER_OR_SERVICE,
                        "Read a user's presence",
                        UserPresence.class,
                        this::presence),
                Endpoint.of(
                                "GET /v1/presence/online",
                                Access.SERVICE,
                                "Page through everybody who is online or away",
                                OnlineUsers.Listing.class,
                                request -> online.page(
                                        request.query().get("cursor"),
                                        request.number("limit", OnlineUsers.USUAL_PAGE, OnlineUsers.LONGEST_PAGE)))
                        .withQuery(Parameter.CURSOR, Parameter.LIMIT),
                Endpoint.of(
                                "POST /v1/presence/query",
                                Access.USER_OR_SERVICE,
                                "Read the presence of many users",
                                UserPresences.class,
                                this::query)
                        .withBody(UserList.class)
                        .withQuery(Parameter.flag(
                                "partial",
                                "Mark those who cannot be read now as unavailable, and answer for the rest")));
    }

    private static Friendship friendship(ApiRequest request) {
        return new Friendship(request.user(), other(request));
    }

    private static UserId other(ApiRequest request) {
        return new UserId(request.path("other"));
    }

    private CompletableFuture<Friends> friends(ApiRequest request) {
        return people.relations()
                .read(request.user())
                .thenApply(relations ->
                        new Friends(relations.friends().stream().sorted().toList()));
    }

    private CompletableFuture<Profile> patchProfile(ApiRequest request) {
        return people.patch(request.user(), request.body(ProfilePatch.class));
    }

    private CompletableFuture<UserPresence> presence(ApiRequest request) {
        return presence.query(request.viewer(), List.of(request.user()), false)
                .thenApply(seen -> withText(seen.get(0)));
    }

    private CompletableFuture<UserPresences> query(ApiRequest request) {
        return presence.query(request.viewer(), request.body(UserList.class).users(), request.flag("partial"))
                .thenApply(seen ->
                        new UserPresences(seen.stream().map(this::withText).toList()));
    }

    private UserPresence withText(VisiblePresence seen) {
        return new UserPresence(seen, seen.lastSeen() == null ? null : LastSeenText.of(seen.lastSeen(), clock.now()));
    }
}

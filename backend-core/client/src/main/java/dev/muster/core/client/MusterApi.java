package dev.muster.core.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A node's HTTP API. It is safe to use from any thread, and holds connections, so make one and keep it. */
public final class MusterApi {
    private final HttpTransport http;
    private final Supplier<String> token;

    /**
     * Connects when it is first used.
     *
     * @param api such as {@code http://127.0.0.1:7401}
     * @param token called before each request, so it should cache a token until that is about to expire
     */
    public MusterApi(URI api, Supplier<String> token) {
        this(api, token, HttpTransport.defaultClient());
    }

    /** With your own HTTP client, such as one that trusts a private certificate authority or uses a proxy. */
    public MusterApi(URI api, Supplier<String> token, HttpClient client) {
        http = new HttpTransport(api, client);
        this.token = token;
    }

    /** Makes two users each other's friends. It needs the service role. */
    public CompletableFuture<Void> befriend(String user, String other) {
        return requestVoid("PUT", path("/v1/users/%s/friends/%s", user, other), null);
    }

    /** Ends a friendship. It needs the service role. */
    public CompletableFuture<Void> unfriend(String user, String other) {
        return requestVoid("DELETE", path("/v1/users/%s/friends/%s", user, other), null);
    }

    /** Lists a user's friends. */
    public CompletableFuture<List<String>> friends(String user) {
        return requestList("GET", path("/v1/users/%s/friends", user), null, "friends", String.class);
    }

    /** Hides two users from each other, and stops the other from writing to the user or adding them to a group. */
    public CompletableFuture<Void> block(String user, String other) {
        return requestVoid("PUT", path("/v1/users/%s/blocks/%s", user, other), null);
    }

    /** Lifts a block that the user made. */
    public CompletableFuture<Void> unblock(String user, String other) {
        return requestVoid("DELETE", path("/v1/users/%s/blocks/%s", user, other), null);
    }

    /** Lists the users whom a user has blocked. */
    public CompletableFuture<List<String>> blocks(String user) {
        return requestList("GET", path("/v1/users/%s/blocks", user), null, "blocks", String.class);
    }

    /** Reads a profile. */
    public CompletableFuture<UserProfile> profile(String user) {
        return requestJson("GET", path("/v1/users/%s/profile", user), null, UserProfile.class);
    }

    /** Changes the fields that are not null, and returns the whole profile. */
    public CompletableFuture<UserProfile> changeProfile(String user, UserProfile change) {
        return requestJson("PATCH", path("/v1/users/%s/profile", user), change, UserProfile.class);
    }

    /** Sets the text that is shown beside a user's presence, of up to 100 characters. Empty text removes it. */
    public CompletableFuture<UserProfile> setStatus(String user, String status) {
        return changeProfile(user, new UserProfile(null, null, null, null, status));
    }

    /** Reads names and avatars. A user is given only their own, their friends', and those of the members of their threads. */
    public CompletableFuture<List<ProfileSummary>> profiles(List<String> users) {
        return requestList("POST", "/v1/profiles/query", Map.of("users", users), "users", ProfileSummary.class);
    }

    /** Reads a page of everybody who is online or away; the first with a null cursor. It needs the service role. */
    public CompletableFuture<OnlinePage> online(@Nullable String cursor) {
        return requestJson(
                "GET",
                cursor == null ? "/v1/presence/online" : path("/v1/presence/online?cursor=%s", cursor),
                null,
                OnlinePage.class);
    }

    /** Reads who is in a room. It needs the service role. */
    public CompletableFuture<Room> room(String room) {
        return requestJson("GET", path("/v1/rooms/%s", room), null, Room.class);
    }

    /** Reads the presence of some users, in their order. */
    public CompletableFuture<List<Presence>> presence(List<String> users) {
        return requestList("POST", "/v1/presence/query", Map.of("users", users), "users", Presence.class);
    }

    /** As {@link #presence}, but a shard that cannot be reached makes only its own users {@code unknown}. */
    public CompletableFuture<PartialPresence> partialPresence(List<String> users) {
        return requestList("POST", "/v1/presence/query?partial=true", Map.of("users", users), "users", JsonNode.class)
                .thenApply(entries -> new PartialPresence(
                        entries.stream()
                                .map(entry -> ClientJson.read(entry, Presence.class))
                                .toList(),
                        entries.stream()
                                .filter(entry -> entry.path("unavailable").asBoolean())
                                .map(entry -> entry.path("user").asText())
                                .toList()));
    }

    /** Replaces a user's sharing rules. */
    public CompletableFuture<Void> share(String user, SharingRules rules) {
        return requestVoid("PUT", path("/v1/users/%s/sharing", user), rules.fields());
    }

    /** Reports where a connected user is now, and returns the advised wait until the next report. */
    public CompletableFuture<Duration> locate(String user, double latitude, double longitude) {
        return requestJson(
                        "POST",
                        path("/v1/users/%s/location", user),
                        Map.of("latitude", latitude, "longitude", longitude),
                        JsonNode.class)
                .thenApply(answer -> ofMillis(answer.path("nextMs").asLong()));
    }

    /** Lists a user's nearby friends, nearest first. */
    public CompletableFuture<List<NearbyFriend>> nearby(String user) {
        return requestList("GET", path("/v1/users/%s/nearby", user), null, "friends", NearbyFriend.class);
    }

    /** Reads a page of past positions between two times. */
    public CompletableFuture<Trail> history(String user, Instant from, Instant to) {
        return requestJson("GET", path("/v1/users/%s/history?from=%s&to=%s", user, from, to), null, Trail.class);
    }

    /** Deletes every past position of a user. */
    public CompletableFuture<Void> deleteHistory(String user) {
        return requestVoid("DELETE", path("/v1/users/%s/history", user), null);
    }

    /**
     * Reports that a rider was available at a place and time. Returns false if the node already has a ping that is at
     * least as new.
     */
    public CompletableFuture<Boolean> ping(String rider, double latitude, double longitude, Instant at) {
        return ping(rider, Map.of("status", "online", "latitude", latitude, "longitude", longitude, "timestamp", at));
    }

    /**
     * Reports that a rider stopped being available. Returns false if the node already has a ping that is at least as new.
     */
    public CompletableFuture<Boolean> pingOffline(String rider, Instant at) {
        return ping(rider, Map.of("status", "offline", "timestamp", at));
    }

    /** Reads a rider. */
    public CompletableFuture<RiderStatus> rider(String rider) {
        return requestJson("GET", path("/v1/riders/%s", rider), null, RiderStatus.class);
    }

    /** Returns a rider's active time on each day from one date to another, in order. */
    public CompletableFuture<Map<LocalDate, Duration>> activeTime(String rider, LocalDate from, LocalDate to) {
        record Day(LocalDate date, long seconds) {}
        return requestList(
                        "GET",
                        path("/v1/riders/%s/active-time?from=%s&to=%s", rider, from, to),
                        null,
                        "days",
                        Day.class)
                .thenApply(days -> new TreeMap<>(
                        days.stream().collect(Collectors.toMap(Day::date, day -> ofSeconds(day.seconds())))));
    }

    /** Finds the nearest free riders within some metres of a point. It needs the service role. */
    public CompletableFuture<List<NearbyRider>> nearestRiders(
            double latitude, double longitude, int limit, int meters) {
        return requestList(
                "GET",
                path(
                        "/v1/dispatch/nearest?latitude=%s&longitude=%s&limit=%s&radius=%s",
                        latitude, longitude, limit, meters),
                null,
                "riders",
                NearbyRider.class);
    }

    /** Returns the calls for busy riders, tags, zones and shifts. */
    public DispatchApi dispatch() {
        return new DispatchApi(this);
    }

    /** Returns the direct thread of two users, and creates it if there is none. */
    public CompletableFuture<ChatThread> directThread(String user, String other) {
        return requestJson("POST", "/v1/threads", Map.of("members", List.of(user, other)), ChatThread.class);
    }

    /** Makes a new group. */
    public CompletableFuture<ChatThread> createGroup(String title, List<String> members) {
        return requestJson("POST", "/v1/threads", Map.of("title", title, "members", members), ChatThread.class);
    }

    /** Reads a thread. */
    public CompletableFuture<ChatThread> thread(String thread) {
        return requestJson("GET", path("/v1/threads/%s", thread), null, ChatThread.class);
    }

    /** Changes a thread's title and avatar. Null leaves one as it is, and empty text removes it. */
    public CompletableFuture<ChatThread> changeThread(String thread, @Nullable String title, @Nullable String avatar) {
        record Change(@Nullable String title, @Nullable String avatar) {}
        return requestJson("PATCH", path("/v1/threads/%s", thread), new Change(title, avatar), ChatThread.class);
    }

    /** Adds a member to a group. */
    public CompletableFuture<Void> addMember(String thread, String user) {
        return requestVoid("PUT", memberPath(thread, user), null);
    }

    /** Leaves a group, or removes a member from it. */
    public CompletableFuture<Void> removeMember(String thread, String user) {
        return requestVoid("DELETE", memberPath(thread, user), null);
    }

    /** Mutes a thread for a member, or unmutes it. */
    public CompletableFuture<Void> mute(String thread, String user, boolean muted) {
        return requestVoid("PATCH", memberPath(thread, user), Map.of("muted", muted));
    }

    /** Moves a member's read position forward. */
    public CompletableFuture<Void> markRead(String thread, String user, long seq) {
        return requestVoid("PATCH", memberPath(thread, user), Map.of("readSeq", seq));
    }

    /** Sends a message as the token's user, and returns its number. A repeat of {@code clientId} sends nothing new. */
    public CompletableFuture<Long> send(String thread, String clientId, String text) {
        return requestJson(
                        "POST",
                        path("/v1/threads/%s/messages", thread),
                        Map.of("clientId", clientId, "text", text),
                        JsonNode.class)
                .thenApply(answer -> answer.path("seq").asLong());
    }

    /**
     * Removes a message's text and sender. The message keeps its number. Only its sender or the service role may do this.
     */
    public CompletableFuture<Void> deleteMessage(String thread, long seq) {
        return requestVoid("DELETE", path("/v1/threads/%s/messages/%s", thread, seq), null);
    }

    /** Reads the first messages after a number, ascending. */
    public CompletableFuture<List<ChatMessage>> messagesAfter(String thread, long seq, int limit) {
        return requestList(
                "GET",
                path("/v1/threads/%s/messages?after=%s&limit=%s", thread, seq, limit),
                null,
                "messages",
                ChatMessage.class);
    }

    /** Reads the last messages before a number, ascending. */
    public CompletableFuture<List<ChatMessage>> messagesBefore(String thread, long seq, int limit) {
        return requestList(
                "GET",
                path("/v1/threads/%s/messages?before=%s&limit=%s", thread, seq, limit),
                null,
                "messages",
                ChatMessage.class);
    }

    /** Reads a page of a user's threads: the first for a null cursor. */
    public CompletableFuture<InboxPage> inbox(String user, @Nullable String cursor) {
        return requestJson(
                "GET",
                path("/v1/users/%s/threads", user) + (cursor == null ? "" : path("?cursor=%s", cursor)),
                null,
                InboxPage.class);
    }

    /** Calls any endpoint, such as those under {@code /v1/ops}, and returns the body. The caller encodes the path. */
    public CompletableFuture<String> call(String method, String path, @Nullable String json) {
        return withMusterException(() -> request(method, path, json == null ? null : ClientJson.parse(json)));
    }

    private CompletableFuture<Boolean> ping(String rider, Map<String, ?> ping) {
        return requestJson("PATCH", path("/v1/riders/%s", rider), ping, JsonNode.class)
                .thenApply(answer -> answer.path("accepted").asBoolean());
    }

    <T> CompletableFuture<List<T>> requestList(
            String method, String path, @Nullable Object body, String field, Class<T> element) {
        return requestJson(method, path, body, JsonNode.class)
                .thenApply(answer -> ClientJson.elements(answer.path(field), element));
    }

    <T> CompletableFuture<T> requestJson(String method, String path, @Nullable Object body, Class<T> answer) {
        return withMusterException(
                () -> request(method, path, body).thenApply(text -> ClientJson.read(ClientJson.parse(text), answer)));
    }

    CompletableFuture<Void> requestVoid(String method, String path, @Nullable Object body) {
        return withMusterException(() -> request(method, path, body).thenRun(() -> {}));
    }

    private CompletableFuture<String> request(String method, String path, @Nullable Object body) {
        return http.send(token.get(), method, path, body);
    }

    private static <T> CompletableFuture<T> withMusterException(Supplier<CompletableFuture<T>> call) {
        return completedFuture(call)
                .thenCompose(Supplier::get)
                .exceptionallyCompose(failure -> failedFuture(MusterException.of(failure)));
    }

    private static String memberPath(String thread, String user) {
        return path("/v1/threads/%s/members/%s", thread, user);
    }

    @SuppressWarnings("AnnotateFormatMethod") // Every value becomes text first.
    static String path(String pattern, Object... values) {
        return pattern.formatted(Arrays.stream(values).map(MusterApi::encode).toArray());
    }

    /** Dots are encoded too, so that no proxy reads the id ".." as a step in the path. */
    private static String encode(Object value) {
        return URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20").replace(".", "%2E");
    }
}

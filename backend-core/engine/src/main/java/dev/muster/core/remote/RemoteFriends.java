package dev.muster.core.remote;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.imports.FriendImport;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Friendship;
import dev.muster.core.text.Json;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** Imports friendships through a node's API, with the service role. */
public final class RemoteFriends implements FriendImport.Target {
    private final ApiClient api;
    /** Each request in flight holds a connection. */
    private final Semaphore connections = new Semaphore(64);

    public RemoteFriends(ApiClient api) {
        this.api = api;
    }

    @Override
    public CompletableFuture<Set<UserId>> friends(UserId user) {
        return send("GET", path(user))
                .thenApply(text ->
                        Set.copyOf(Json.elements(Json.read(text, JsonNode.class).path("friends"), UserId.class)));
    }

    @Override
    public CompletableFuture<List<Friendship>> befriend(List<Friendship> friendships) {
        return Futures.each(
                        friendships,
                        pair -> send("PUT", path(pair.one()) + "/" + ApiClient.encode(pair.other()))
                                .thenApply(written -> Stream.<Friendship>empty())
                                .exceptionallyCompose(failure -> Futures.cause(failure) instanceof Refusal refusal
                                                && refusal.code() == Refusal.Code.ERASED
                                        ? completedFuture(Stream.of(pair))
                                        : failedFuture(failure)))
                .thenApply(leftOut -> leftOut.stream().flatMap(each -> each).toList());
    }

    private CompletableFuture<String> send(String method, String path) {
        connections.acquireUninterruptibly();
        return api.send(method, path, null).whenComplete((answer, failure) -> connections.release());
    }

    private static String path(UserId user) {
        return "/v1/users/" + ApiClient.encode(user) + "/friends";
    }
}

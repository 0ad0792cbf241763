package dev.muster.core.replay;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.UserId;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.riders.PingRequest;
import dev.muster.core.sim.ClientSocket;
import dev.muster.core.text.Json;
import java.time.Instant;

/** The rider or user as whom a track is replayed. Its methods block. */
public interface ReplayTarget extends AutoCloseable {
    /** Sends one position. Returns false if the node ignored it. */
    boolean report(Position position, Instant at);

    @Override
    default void close() {}

    static ReplayTarget rider(ApiClient api, UserId rider) {
        record Answer(boolean accepted) {}
        return (position, at) -> Json.read(
                        Futures.join(api.send(
                                "PATCH",
                                "/v1/riders/" + ApiClient.encode(rider),
                                new PingRequest(
                                        position.latitude(), position.longitude(), RiderStatus.ONLINE, at.toString()))),
                        Answer.class)
                .accepted();
    }

    /**
     * Returns a user who shares their exact position until closed. Answering the node's WebSocket pings keeps their
     * lease alive.
     */
    static ReplayTarget sharer(ClientSocket.Dialer node, String token) {
        return new SocketReplayTarget(node, token);
    }
}

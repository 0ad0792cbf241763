package dev.muster.core.cli;

import static java.time.Duration.ofHours;

import dev.muster.core.auth.Role;
import dev.muster.core.auth.TokenSigner;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.ops.NodeView;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.remote.RemoteOps;
import dev.muster.core.socket.SocketServer;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;

/** Finds the WebSocket addresses of a deployment's nodes. */
final class NodeSockets {
    private NodeSockets() {}

    static boolean isSocket(String url) {
        return url.matches("wss?://[^\\s/]+(/v1/socket)?/?");
    }

    /** Given a WebSocket address, returns just that. Given a node's API, returns the address of every live node. */
    static List<URI> find(String url, TokenSigner signer) {
        if (isSocket(url)) {
            return List.of(URI.create(url).resolve(SocketServer.PATH));
        }
        ApiClient asSupport = new ApiClient(url, signer.forRole(Role.SUPPORT, "muster", ofHours(1)));
        // A node that listens on every address is reached at the one that the caller used.
        List<URI> sockets = Futures.join(new RemoteOps(asSupport).inspector().fleet()).nodes().stream()
                .filter(node -> node.state() == NodeView.Life.LIVE)
                .flatMap(node -> Stream.ofNullable(node.socket()))
                .map(socket -> URI.create(
                        socket.replace("//0.0.0.0:", "//" + asSupport.base().getHost() + ":")))
                .toList();
        if (sockets.isEmpty()) {
            throw new Unavailable("No node of this deployment takes clients now.");
        }
        return sockets;
    }
}

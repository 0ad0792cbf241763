package dev.muster.core.bench;

import dev.muster.core.loop.Futures;
import dev.muster.core.sim.ClientSocket;
import java.util.concurrent.CompletableFuture;

/** Carries each frame as a Socket.IO event that asks for an acknowledgement. */
final class SocketIoSocket implements ClientSocket, ClientSocket.Listener {
    private static final String EVENT = "42[\"frame\",";
    private final Listener listener;
    private final CompletableFuture<Void> joined = new CompletableFuture<>();
    private final CompletableFuture<ClientSocket> socket = new CompletableFuture<>();

    SocketIoSocket(Dialer dialer, Listener listener) {
        this.listener = listener;
        socket.complete(dialer.dial(this));
    }

    @Override
    public void send(String text) {
        Futures.when(joined, ready -> socket.join().send("421[\"frame\"," + text + "]"), never -> {});
    }

    @Override
    public void received(String packet) {
        if (packet.startsWith("0")) {
            socket.join().send("40");
        } else if (packet.equals("2")) {
            socket.join().send("3");
        } else if (packet.startsWith("40")) {
            joined.complete(null);
        } else {
            listener.received(packet.substring(
                    packet.startsWith(EVENT) ? EVENT.length() : packet.indexOf('[') + 1, packet.length() - 1));
        }
    }

    @Override
    public void closed(int code, String reason) {
        listener.closed(code, reason);
    }

    @Override
    public void close() {
        socket.join().close();
    }

    @Override
    public void goSilent() {
        socket.join().goSilent();
    }

    @Override
    public void abort() {
        socket.join().abort();
    }
}

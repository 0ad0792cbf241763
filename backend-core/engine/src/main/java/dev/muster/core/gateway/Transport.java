package dev.muster.core.gateway;

/**
 * The socket under a {@link Connection}: Netty's, or an in-process one. It is called on the node's loop, and must not
 * call the connection back from inside such a call.
 */
public interface Transport {
    void send(String text);

    void ping();

    void close(CloseCode code, String reason);
}

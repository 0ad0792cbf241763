package dev.muster.core.gateway;

/** What carries a connection. It is called on the node's loop, and never calls its {@link Connection} back from a call. */
public interface Transport {
    void send(String text);

    void ping();

    void close(CloseCode code, String reason);
}

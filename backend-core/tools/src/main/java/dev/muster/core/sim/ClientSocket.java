package dev.muster.core.sim;

/** A client's end of a connection to a node. */
public interface ClientSocket {
    /** Receives what the node sends. It is called on any thread, one call at a time. */
    interface Listener {
        void received(String text);

        /** Called once, unless the client ended the connection. Code 1006 means that it broke or never opened. */
        void closed(int code, String reason);
    }

    /** Opens connections. A socket can be used immediately: what is sent is queued until it is open. */
    interface Dialer {
        ClientSocket dial(Listener listener);
    }

    void send(String text);

    /** Closes the connection cleanly, with a close frame. */
    void close();

    /** Stops reading and answering pings while the connection stays open, as a phone does in a tunnel. */
    void goSilent();

    /** Drops the connection without a close frame. */
    void abort();
}

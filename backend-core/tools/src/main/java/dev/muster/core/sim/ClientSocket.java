package dev.muster.core.sim;

/** A client's end of a connection to a node. */
public interface ClientSocket {
    /** What the node sends. It is called on any thread, one call at a time. */
    interface Listener {
        void received(String text);

        /** Called once, unless this side ended the line. 1006 stands for a line that broke or never opened. */
        void closed(int code, String reason);
    }

    /** Opens lines. One may be used at once: what is sent waits until it is open. */
    interface Dialer {
        ClientSocket dial(Listener listener);
    }

    void send(String text);

    /** Says goodbye. */
    void close();

    /** Stops reading and answering pings while the line stays open, as a phone does in a tunnel. */
    void goSilent();

    /** Breaks the line with no goodbye. */
    void abort();
}

package dev.muster.core.drills;

import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A simulated phone that a person controls from the console. It speaks the real protocol. Its methods may be called
 * from any thread.
 */
public interface ManualPhone {
    enum Signal implements WireEnum {
        OFF,
        CONNECTING,
        ONLINE,
        AWAY,
        CUT_OFF
    }

    /** One event in the phone's log. */
    record Notice(Instant at, String text) {}

    /**
     * What its screen shows.
     *
     * @param east metres from where the drill began, as is {@code north}
     * @param friendsState the friend's presence; empty until the chat is open and the node has sent it
     * @param friendsMeters null unless the friend is on its nearby list
     * @param told the phone's log, newest first
     */
    record Display(
            UserId user,
            Signal signal,
            boolean chatting,
            double east,
            double north,
            String friendsState,
            @Nullable Long friendsMeters,
            List<Notice> told) {}

    Display display();

    /** Returns the nearby radius, in metres. */
    double radius();

    /** Connects if it is not connected, and goes online or away. */
    void become(State state);

    /** Opens or closes the chat with its friend. It watches the friend's presence only while that is open. */
    void setChatting(boolean open);

    void say(String text);

    /** Drops the connection without a close frame, as when the signal is lost. */
    void cutOff();

    void hangUp();

    void moveTo(double east, double north);
}

package dev.muster.core.drills;

import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A phone that a person works by hand, on the real protocol. Its methods may be called from any thread. */
public interface ManualPhone {
    enum Signal implements WireEnum {
        OFF,
        CONNECTING,
        ONLINE,
        AWAY,
        CUT_OFF
    }

    /** One thing that the phone was told. */
    record Notice(Instant at, String text) {}

    /**
     * What its screen shows.
     *
     * @param east metres from where the drill began, as is {@code north}
     * @param friendsState empty until its chat is open, and it has been told
     * @param friendsMeters null unless the friend is on its nearby list
     * @param told newest first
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

    /** How far it sees, in metres. */
    double radius();

    /** Connects if it is not connected, and goes online or away. */
    void become(State state);

    /** Opens or closes the chat with its friend. It watches the friend's presence only while that is open. */
    void setChatting(boolean open);

    void say(String text);

    /** Breaks the line with no goodbye. */
    void cutOff();

    void hangUp();

    void moveTo(double east, double north);
}

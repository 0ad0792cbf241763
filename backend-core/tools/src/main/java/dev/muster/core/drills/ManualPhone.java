package dev.muster.core.drills;

import dev.muster.core.model.Position;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A simulated phone that a person controls from the console. It speaks the real protocol. Its methods may be called
 * from any thread.
 */
public interface ManualPhone {
    /** The point in Manchester on each side of which the two phones start. */
    Position MIDPOINT = new Position(53.4745, -2.2560);

    enum Signal implements WireEnum {
        OFF,
        CONNECTING,
        ONLINE,
        AWAY,
        CUT_OFF
    }

    /**
     * What the phone was last pushed about a friend.
     *
     * @param state null until it has been told
     * @param position null, as is {@code meters}, unless the friend is on its nearby list
     */
    record Friend(
            UserId user,
            String name,
            @Nullable State state,
            @Nullable Instant lastSeen,
            @Nullable Position position,
            @Nullable Long meters) {}

    record Message(boolean own, String text) {}

    /** A wait that the engine is in the middle of, as read from the live store. */
    record Countdown(Instant ends, Duration length) {}

    /**
     * The waits that explain what the phones show. No real phone could see them.
     *
     * @param lease null if this phone has none
     * @param inGrace whether its socket broke, so that the lease has been cut to the grace period
     * @param debounce null unless the other phone's state has changed, and this one has yet to be told
     */
    record Waits(
            @Nullable Countdown lease,
            boolean inGrace,
            @Nullable Countdown debounce) {
        public static final Waits NONE = new Waits(null, false, null);
    }

    /**
     * What its screen shows.
     *
     * @param node the node that last welcomed it; empty if none has
     * @param friends the other phone is first
     * @param messages oldest first
     * @param problem why its last request or connection failed; empty if none has since it was last used
     * @param waits null while the live store cannot be read
     */
    record Display(
            UserId user,
            String name,
            Signal signal,
            String node,
            Position position,
            List<Friend> friends,
            List<Message> messages,
            String problem,
            @Nullable Waits waits) {
        public boolean isConnected() {
            return signal == Signal.ONLINE || signal == Signal.AWAY;
        }
    }

    Display display();

    /** Returns the nearby radius, in metres. */
    double radius();

    /** Connects if it is not connected, and goes online or away. */
    void become(State state);

    /** Sends a message to the other phone. */
    void say(String text);

    /** Drops the connection without a close frame, as when the signal is lost. */
    void cutOff();

    void hangUp();

    void moveTo(Position position);
}

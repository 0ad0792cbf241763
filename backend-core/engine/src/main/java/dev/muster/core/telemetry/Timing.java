package dev.muster.core.telemetry;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.model.WireEnum;
import java.time.Duration;

/** A time that a node measures. Each is the histogram {@code muster_<name>_seconds}. */
public enum Timing implements WireEnum {
    PRESENCE_DELAY(ofSeconds(2), "From a change of presence to its push, beyond presence.debounce"),
    POSITION_DELAY(ofSeconds(2), "From the storing of a position to its arrival on a node that shows it"),
    MESSAGE_DELAY(ofSeconds(2), "From the commit of a message to its push"),
    ROOM_DELAY(ofSeconds(2), "From a change in a room to its push"),
    LOOP_LAG(ofSeconds(1), "How late the node's loop ran a timer and then a task, tried ten times a second"),
    STORE_LATENCY(ofMillis(100), "The round trip of the node's check of a shard, made about once a second"),
    HTTP_TIME(ofSeconds(2), "From the arrival of an HTTP request to the end of its answer");

    private final Duration slowFrom;
    private final String meaning;

    Timing(Duration slowFrom, String meaning) {
        this.slowFrom = slowFrom;
        this.meaning = meaning;
    }

    /** A time of this length or more counts as slow. */
    public Duration slowFrom() {
        return slowFrom;
    }

    String meaning() {
        return meaning;
    }
}

package dev.muster.core.sim;

import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.UserId;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What a crowd's devices experience during one drill. Nothing here is read from a node. */
@LoopConfined
final class Observation {
    /** The devices that lost their connections through no choice of their own and are not back, and when. */
    private final Map<SimulatedDevice, Long> cutOff = new HashMap<>();

    private final Set<UserId> falselyOffline = new HashSet<>();
    private long reconnected;
    private long slowestReconnectNanos;
    private long hellosRefused;
    private long framesRefused;
    private long floodRefused;
    private long slowestAnswerNanos;
    private long crashes;
    private long crashesShown;

    void lostConnection(SimulatedDevice device, long nanos) {
        cutOff.putIfAbsent(device, nanos);
    }

    void welcomed(SimulatedDevice device, long nanos) {
        Long since = cutOff.remove(device);
        if (since != null) {
            reconnected++;
            slowestReconnectNanos = Math.max(slowestReconnectNanos, nanos - since);
        }
    }

    void helloRefused() {
        hellosRefused++;
    }

    void frameRefused(boolean ofFlood) {
        floodRefused += ofFlood ? 1 : 0;
        framesRefused += ofFlood ? 0 : 1;
    }

    void answered(long afterNanos) {
        slowestAnswerNanos = Math.max(slowestAnswerNanos, afterNanos);
    }

    void crashed() {
        crashes++;
    }

    void crashShown() {
        crashesShown++;
    }

    void falselyOffline(UserId user) {
        falselyOffline.add(user);
    }

    int stillCutOff() {
        return cutOff.size();
    }

    /** Returns the figures of a fault that may break connections or delay answers. */
    String figures() {
        StringBuilder text = new StringBuilder(
                reconnected == 0 && cutOff.isEmpty()
                        ? "No connection lost"
                        : RunningDrill.counted(reconnected, "device") + " reconnected");
        if (reconnected > 0) {
            text.append(" within ").append(RunningDrill.seconds(Duration.ofNanos(slowestReconnectNanos)));
        }
        if (!cutOff.isEmpty()) {
            text.append("; ")
                    .append(RunningDrill.counted(cutOff.size(), "device"))
                    .append(" not back");
        }
        text.append("; ").append(RunningDrill.counted(falselyOffline.size(), "false offline"));
        appendIfAny(text, hellosRefused, "hello", " told to retry");
        appendIfAny(text, framesRefused, "request", " refused");
        return text + "; slowest answer " + RunningDrill.seconds(Duration.ofNanos(slowestAnswerNanos));
    }

    String figuresOfFlood() {
        return RunningDrill.counted(floodRefused, "frame") + " of the flood refused. Everybody else: " + figures();
    }

    String figuresOfCrashes() {
        return "The app crashed " + RunningDrill.counted(crashes, "time") + "; watchers were pushed "
                + RunningDrill.counted(crashesShown, "offline") + " for its users. Everybody else: " + figures();
    }

    private static void appendIfAny(StringBuilder text, long count, String noun, String what) {
        if (count > 0) {
            text.append("; ").append(RunningDrill.counted(count, noun)).append(what);
        }
    }
}

package dev.muster.core.sim;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.VisiblePresence;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a crowd's devices have done so far, and the drills that are observing them. */
@LoopConfined
final class CrowdCounters {
    private final Map<UserId, List<SimulatedDevice>> devices;
    private final List<Observation> observations = new ArrayList<>();
    private Duration lastPushes = Duration.ZERO;
    private long welcomes;
    private long sent;
    private long pushes;
    private long problems;
    private @Nullable String lastProblem;

    /** {@code devices} gives each user's devices. It may be filled in later. */
    CrowdCounters(Map<UserId, List<SimulatedDevice>> devices) {
        this.devices = devices;
    }

    /** {@code pushTime} is how long after a change its push may arrive. */
    Observation observe(Duration pushTime) {
        lastPushes = pushTime;
        Observation observation = new Observation();
        observations.add(observation);
        return observation;
    }

    void stopObserving(Observation observation) {
        observations.remove(observation);
    }

    void tell(Consumer<Observation> news) {
        observations.forEach(news);
    }

    void countWelcome() {
        welcomes++;
    }

    void countSent() {
        sent++;
    }

    void countPush(@Nullable List<VisiblePresence> users, Instant now) {
        pushes++;
        if (users != null && !observations.isEmpty()) {
            users.stream()
                    .filter(seen -> seen.state() == VisiblePresence.ShownState.OFFLINE)
                    .forEach(seen -> judgeOffline(seen, now));
        }
    }

    void countProblem(String message) {
        problems++;
        lastProblem = message;
    }

    Crowd.Figures figures(long connected) {
        return new Crowd.Figures(connected, welcomes, sent, pushes, problems, lastProblem);
    }

    /**
     * A push of offline is false if the user has a device that has not left of its own accord since before the change,
     * or since so long ago that an earlier change cannot still be on its way. A revision is the time of its change.
     */
    private void judgeOffline(VisiblePresence seen, Instant now) {
        Instant changed = Clock.ofMicros(seen.revision() == null ? 0 : seen.revision());
        for (SimulatedDevice device : devices.getOrDefault(seen.user(), List.of())) {
            Instant since = device.presentSince();
            if (since != null
                    && (since.isBefore(changed) || since.plus(lastPushes).isBefore(now))) {
                tell(observation -> observation.falselyOffline(seen.user()));
            } else if (device.isCrashing()) {
                tell(Observation::crashShown);
            }
        }
    }
}

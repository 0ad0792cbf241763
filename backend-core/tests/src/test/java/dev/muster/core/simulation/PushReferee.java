package dev.muster.core.simulation;

import dev.muster.core.presence.Account;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Times the pushes: each change of an account must reach everyone who watches it within the debounce and 2 s. */
final class PushReferee {
    private static final Duration WITHIN = Scenario.DEBOUNCE.plusSeconds(2);

    private final Scenario scenario;
    private final World world;
    private final FaultLog log;
    private final Map<String, Long> revisions = new HashMap<>();

    PushReferee(Scenario scenario) {
        this.scenario = scenario;
        world = scenario.world;
        log = scenario.log;
    }

    void applied(String method, Object[] arguments) {
        if (PresenceReferee.SETTLING_METHODS.contains(method)) {
            String user = Scenario.subjectOf(arguments);
            Account changed = scenario.account(user);
            Instant at = world.time.now();
            boolean isChange = !Objects.equals(revisions.put(user, changed.revision()), changed.revision());
            if (isChange && !changed.equals(Account.NEVER_SEEN)) {
                world.time.after(WITHIN, () -> check(user, changed, at));
            }
        }
    }

    /** A change that another has followed need never be pushed. */
    private void check(String user, Account changed, Instant at) {
        if (scenario.account(user).revision() != changed.revision()) {
            return;
        }
        scenario.connections.stream()
                .filter(viewer -> viewer.isLive()
                        && viewer.watching.contains(user)
                        && !viewer.watchedAt.isAfter(at)
                        && scenario.privacy.mustSeeState(viewer, user, at))
                .forEach(viewer -> scenario.requireUnless(
                        isExcused(viewer, user, at),
                        () -> viewer.client.stateOf(user).equals(changed.state().word()),
                        "A change reaches its watchers in time",
                        viewer,
                        user,
                        changed,
                        viewer.client.sees(user)));
    }

    private boolean isExcused(ConnectionRecord viewer, String user, Instant at) {
        return log.mayHaveFailed(user, at)
                || log.mayBeRestoring(user, viewer.host, at)
                || log.anySince(at, Occurrence.of(Fault.BAD_MESSAGES))
                || log.anySince(
                        at.minus(Scenario.RECOVERY_MARGIN),
                        Occurrence.of(Fault.OF_THE_DURABLE_STORE).or(Occurrence.on(viewer.host)))
                // Whichever node made the change may have been struck before it had published it.
                || log.anyNodeStruckBetween(at.minusSeconds(1), at.plusSeconds(1));
    }
}

package dev.muster.core.simulation;

import static java.time.Duration.ofSeconds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.Precision;
import dev.muster.core.nearby.VersionedRules;
import dev.muster.core.people.Profile;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tracks since when each viewer has been forbidden each kind of information about each user, and checks every frame
 * against that.
 */
final class PrivacyReferee {
    private static final Duration PROMPTLY = ofSeconds(1);
    private static final Set<String> PRIVACY_METHODS =
            Set.of("patch", "befriend", "unfriend", "block", "unblock", "share", "save", "lose");

    /** The kinds of information that a frame can reveal. Each is controlled by a separate setting. */
    private enum Disclosure {
        FRIENDSHIP,
        /** Forbidden while either has blocked the other. */
        ANYTHING,
        STATE,
        TIMES,
        COARSE,
        EXACT,
        /** Forbidden while the store has no position, because it expired or the user went offline. */
        POSITION
    }

    private record Ban(String viewer, String user, Disclosure disclosure) {}

    private final Scenario scenario;
    private final World world;
    private final Map<Ban, Instant> bans = new HashMap<>();

    PrivacyReferee(Scenario scenario) {
        this.scenario = scenario;
        world = scenario.world;
        applied("patch");
    }

    void poll() {
        for (String user : Scenario.USERS) {
            boolean placed = Futures.join(world.storeOf(user).positions().read(new UserId(user)))
                            .fix()
                    != null;
            Scenario.USERS.forEach(viewer -> allow(new Ban(viewer, user, Disclosure.POSITION), placed));
        }
    }

    void applied(String method) {
        if (method.equals("put")) {
            poll();
        }
        if (PRIVACY_METHODS.contains(method)) {
            for (String viewer : Scenario.USERS) {
                Scenario.USERS.stream().filter(user -> !user.equals(viewer)).forEach(user -> update(viewer, user));
            }
        }
    }

    void sent(ConnectionRecord viewer, JsonNode frame) {
        for (JsonNode seen : frame.path("users")) {
            String state = seen.get("state").asText();
            check(viewer, seen, Disclosure.FRIENDSHIP, !state.equals("unknown"));
            check(viewer, seen, Disclosure.ANYTHING, !state.equals("unknown"));
            boolean timed = seen.path("revision").asLong() > 0 || seen.has("lastSeen");
            check(viewer, seen, Disclosure.STATE, timed || state.equals("online") || state.equals("away"));
            check(viewer, seen, Disclosure.TIMES, timed);
        }
        for (JsonNode near : frame.path("friends")) {
            Stream.of(
                            Disclosure.FRIENDSHIP,
                            Disclosure.ANYTHING,
                            Disclosure.STATE,
                            Disclosure.COARSE,
                            Disclosure.POSITION)
                    .forEach(disclosure -> check(viewer, near, disclosure, true));
            check(viewer, near, Disclosure.EXACT, near.get("precision").asText().equals("exact"));
        }
    }

    private void update(String viewer, String user) {
        UserId id = new UserId(user);
        Profile profile = Futures.join(world.durable.directory().profile(id));
        boolean friends = Futures.join(world.durable.directory().friends(id)).contains(new UserId(viewer));

        // Sharing rules take effect when they are saved, which is when the change is acknowledged. Newer rules in the
        // live store may allow more before that.
        Optional<VersionedRules> saved = Futures.join(world.durable.rules().load(id));
        Optional<VersionedRules> newer = Optional.ofNullable(
                        Futures.join(world.storeOf(user).positions().read(id)).rules())
                .filter(live ->
                        live.version() > saved.map(VersionedRules::version).orElse(0L));
        List<Precision> given = Stream.concat(saved.stream(), newer.stream())
                .map(rules -> rules.sharing().precisionFor(new UserId(viewer)))
                .toList();

        allow(new Ban(viewer, user, Disclosure.FRIENDSHIP), friends);
        allow(
                new Ban(viewer, user, Disclosure.ANYTHING),
                !Futures.join(world.durable.blocks().blocksOf(id)).eitherWay().contains(new UserId(viewer)));
        allow(new Ban(viewer, user, Disclosure.STATE), !profile.invisible());
        allow(new Ban(viewer, user, Disclosure.TIMES), !profile.hideLastSeen());
        allow(
                new Ban(viewer, user, Disclosure.COARSE),
                given.stream().anyMatch(precision -> precision != Precision.NONE));
        allow(new Ban(viewer, user, Disclosure.EXACT), given.contains(Precision.EXACT));
    }

    private void allow(Ban ban, boolean allowed) {
        if (allowed) {
            bans.remove(ban);
        } else {
            bans.putIfAbsent(ban, world.time.now());
        }
    }

    private void check(ConnectionRecord viewer, JsonNode told, Disclosure disclosure, boolean isRevealed) {
        Instant since = bans.get(new Ban(viewer.user, told.get("user").asText(), disclosure));
        if (isRevealed && since != null) {
            scenario.require(
                    !world.time
                            .now()
                            .isAfter(deadline(
                                    since, disclosure == Disclosure.POSITION ? Scenario.REREAD : Duration.ZERO)),
                    "Nothing forbidden is sent",
                    viewer,
                    disclosure,
                    "forbidden since " + since,
                    told);
        }
    }

    /**
     * Returns when nodes must have stopped revealing something that was forbidden at {@code change}. That is a second
     * later or, if a fault may have lost the message about the change, at the first re-read after the fault.
     *
     * <p>A position's expiry is announced by the fix itself, so that message was sent up to {@code earlier} before the
     * change.
     */
    private Instant deadline(Instant change, Duration earlier) {
        Instant deadline = change.plus(PROMPTLY);
        for (Faults.Occurrence occurrence : scenario.faults.occurrences) {
            Instant over = occurrence.to().plus(Scenario.RECOVERY_MARGIN);
            boolean lostIt = occurrence
                            .from()
                            .isBefore(deadline.plus(
                                    occurrence.fault() == Fault.ROLLBACK ? Scenario.RECOVERY_MARGIN : Duration.ZERO))
                    && over.plus(earlier).isAfter(change);
            if (lostIt && over.plus(Scenario.REREAD).isAfter(deadline)) {
                deadline = over.plus(Scenario.REREAD);
            }
        }
        return deadline;
    }
}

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
import java.util.EnumSet;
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
    private final Map<Ban, Instant> lifted = new HashMap<>();

    PrivacyReferee(Scenario scenario) {
        this.scenario = scenario;
        world = scenario.world;
        Scenario.USERS.forEach(this::update);
    }

    void poll() {
        for (String user : Scenario.USERS) {
            boolean placed = Futures.join(world.storeOf(user).positions().read(new UserId(user)))
                            .fix()
                    != null;
            Scenario.USERS.forEach(viewer -> allow(new Ban(viewer, user, Disclosure.POSITION), placed));
        }
    }

    void applied(String method, Object[] arguments) {
        if (method.equals("put") || method.equals("share")) {
            poll();
        }
        if (PRIVACY_METHODS.contains(method)) {
            boolean ofOneUser = Set.of("patch", "share", "save").contains(method);
            (ofOneUser ? Stream.ofNullable(Scenario.subjectOf(arguments)) : Scenario.USERS.stream())
                    .forEach(this::update);
        }
    }

    /** Returns whether the viewer's node may think that the user is invisible. */
    boolean mayBeMasked(ConnectionRecord viewer, String user) {
        return mayBeBanned(viewer, user, world.time.now(), Disclosure.STATE);
    }

    /** Returns whether the viewer's node has had to know, ever since the given time, that the viewer may see the user's state. */
    boolean mustSeeState(ConnectionRecord viewer, String user, Instant since) {
        return !mayBeBanned(viewer, user, since, Disclosure.FRIENDSHIP, Disclosure.ANYTHING, Disclosure.STATE);
    }

    boolean mayBeHiddenFromNearby(ConnectionRecord viewer, String user) {
        return mayBeBanned(
                viewer,
                user,
                world.time.now(),
                Disclosure.FRIENDSHIP,
                Disclosure.ANYTHING,
                Disclosure.STATE,
                Disclosure.COARSE);
    }

    private boolean mayBeBanned(ConnectionRecord viewer, String user, Instant time, Disclosure... disclosures) {
        return Stream.of(disclosures)
                .map(disclosure -> new Ban(viewer.user, user, disclosure))
                .anyMatch(ban -> bans.containsKey(ban)
                        || (lifted.containsKey(ban) && !time.isAfter(deadline(viewer, ban, lifted.get(ban)))));
    }

    private void update(String user) {
        Scenario.USERS.stream().filter(viewer -> !viewer.equals(user)).forEach(viewer -> update(viewer, user));
    }

    void sent(ConnectionRecord viewer, JsonNode frame) {
        for (JsonNode seen : frame.path("users")) {
            String user = seen.get("user").asText();
            revealedBy(seen).forEach(disclosure -> check(viewer, seen, disclosure));
            // Somebody who has never been seen has revision 0 too, but is not online.
            if (seen.path("revision").asLong(-1) == 0
                    && !seen.get("state").asText().equals("offline")) {
                scenario.requireUnless(
                        scenario.log.mayBeRestoring(
                                user, viewer.host, world.time.now().minus(Scenario.FLEET_LEASE)),
                        () -> mayBeBanned(viewer, user, world.time.now(), Disclosure.TIMES),
                        "Only a hidden time is left out",
                        viewer,
                        seen);
            }
        }
        frame.path("friends").forEach(near -> revealedBy(near).forEach(disclosure -> check(viewer, near, disclosure)));
    }

    /** Returns what one entry of a presence or nearby frame reveals. */
    private static Set<Disclosure> revealedBy(JsonNode entry) {
        String state = entry.path("state").asText();
        if (entry.isMissingNode() || state.equals("unknown")) {
            return Set.of();
        }
        Set<Disclosure> revealed = EnumSet.of(Disclosure.FRIENDSHIP, Disclosure.ANYTHING);
        if (entry.has("precision")) {
            revealed.addAll(Set.of(Disclosure.STATE, Disclosure.COARSE, Disclosure.POSITION));
            revealed.addAll(entry.get("precision").asText().equals("exact") ? Set.of(Disclosure.EXACT) : Set.of());
        } else if (entry.path("revision").asLong() > 0 || entry.has("lastSeen")) {
            revealed.addAll(Set.of(Disclosure.STATE, Disclosure.TIMES));
        } else if (!state.equals("offline")) {
            revealed.add(Disclosure.STATE);
        }
        return revealed;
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
        Instant now = world.time.now();
        if (allowed && bans.remove(ban) != null) {
            lifted.put(ban, now);
        } else if (!allowed && bans.putIfAbsent(ban, now) == null && ban.disclosure != Disclosure.POSITION) {
            world.time.after(PROMPTLY, () -> checkWithdrawn(ban, now));
        }
    }

    /** A second after a change, what it forbids must also have left the screens that were showing it. */
    private void checkWithdrawn(Ban ban, Instant since) {
        scenario.connectionsOf(ban.viewer)
                .filter(viewer -> since.equals(bans.get(ban)) && viewer.isLive() && viewer.welcomedAt.isBefore(since))
                .forEach(viewer -> scenario.requireUnless(
                        deadline(viewer, ban, since).isAfter(since.plus(PROMPTLY))
                                || scenario.log.anySince(
                                        since.minus(Scenario.RECOVERY_MARGIN),
                                        Occurrence.of(Fault.OF_THE_DURABLE_STORE)),
                        () -> Stream.concat(
                                        Stream.ofNullable(viewer.client.nearby().get(ban.user)),
                                        Stream.of(viewer.client.sees(ban.user))
                                                .filter(seen -> isWatchedThroughout(viewer, ban.user, since)))
                                .noneMatch(entry -> revealedBy(entry).contains(ban.disclosure)),
                        "A privacy change holds within a second",
                        viewer,
                        ban,
                        viewer.client.sees(ban.user),
                        viewer.client.nearby()));
    }

    /** An app that has just begun to watch a user again may still hold what it was told the last time. */
    private boolean isWatchedThroughout(ConnectionRecord viewer, String user, Instant since) {
        return viewer.watching.contains(user)
                && viewer.watchedAt.isBefore(since.minus(Scenario.RECOVERY_MARGIN))
                && !scenario.log.anySince(
                        viewer.watchedAt.minus(Scenario.FLEET_LEASE).minus(FaultLog.TO_NOTICE),
                        Occurrence.on(world.shardOf(user), Fault.OF_THE_LIVE_STORE)
                                .or(Occurrence.on(viewer.host)));
    }

    private void check(ConnectionRecord viewer, JsonNode told, Disclosure disclosure) {
        Ban ban = new Ban(viewer.user, told.get("user").asText(), disclosure);
        Instant since = bans.get(ban);
        scenario.require(
                since == null || !world.time.now().isAfter(deadline(viewer, ban, since)),
                "Nothing forbidden is sent",
                viewer,
                disclosure,
                since,
                told);
    }

    /**
     * Returns when the viewer's node must know of a change. That is a second later or, if a fault may have lost or delayed the
     * message about it, at the first re-read after the fault.
     */
    private Instant deadline(ConnectionRecord viewer, Ban ban, Instant change) {
        Instant prompt = change.plus(PROMPTLY);
        Instant deadline = prompt;
        for (Occurrence fault : scenario.log.all) {
            boolean delaysTheReread = deadline.isAfter(prompt) && fault.overlaps(change, deadline);
            Instant reread = fault.to().plus(Scenario.RECOVERY_MARGIN).plus(Scenario.REREAD);
            if ((delaysTheReread || mayHaveLost(fault, viewer, ban, change)) && reread.isAfter(deadline)) {
                deadline = reread;
            }
        }
        return deadline;
    }

    private boolean mayHaveLost(Occurrence fault, ConnectionRecord viewer, Ban ban, Instant change) {
        boolean isInTheLiveStore = ban.disclosure.compareTo(Disclosure.COARSE) >= 0;
        // A position's expiry is announced by the fix itself, so that message was sent earlier.
        Instant sent = ban.disclosure == Disclosure.POSITION ? change.minus(Scenario.REREAD) : change;
        Instant end = change.plus(PROMPTLY);
        boolean active = fault.overlaps(sent.minus(FaultLog.TO_NOTICE), end);
        return switch (fault.fault()) {
            case BAD_MESSAGES -> fault.overlaps(sent, end);
            case BAD_COMMANDS, OUTAGE, CUT_OFF, DURABLE_SLOW -> active;
            case DURABLE_DOWN, OVERLOAD -> false;
            // Another node matters only if it was struck, or had only just come back, as it made the change.
            case CRASH, PAUSE, DRAIN ->
                fault.host().equals(viewer.host)
                        ? active
                        : Stream.of(fault.from(), fault.to())
                                .anyMatch(edge -> !edge.isBefore(sent.minus(PROMPTLY)) && edge.isBefore(end));
            case SHARD_AWAY ->
                active
                        && ((isInTheLiveStore && fault.shards().contains(world.shardOf(ban.user)))
                                || scenario.log.anyBetween(
                                        fault.from().minus(FaultLog.TO_NOTICE),
                                        fault.from().minusNanos(1),
                                        Occurrence.of(Fault.SHARD_AWAY)));
            case ROLLBACK, EMPTIED ->
                isInTheLiveStore
                        && fault.shards().contains(world.shardOf(ban.user))
                        && fault.overlaps(sent.minus(Scenario.RECOVERY_MARGIN), end.plus(Scenario.RECOVERY_MARGIN));
        };
    }
}

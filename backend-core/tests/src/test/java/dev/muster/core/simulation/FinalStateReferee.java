package dev.muster.core.simulation;

import static java.time.Duration.ofMillis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.RosterId;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.geo.Distance;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Page;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.Fix;
import dev.muster.core.nearby.PositionStore;
import dev.muster.core.nearby.Precision;
import dev.muster.core.nearby.VersionedRules;
import dev.muster.core.people.Profile;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.telemetry.Level;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Checks what must be true after recovery from the faults. It calculates the expected values by brute force, without
 * the engine.
 */
final class FinalStateReferee {
    static final double RADIUS_METERS = 5_000;

    private final Scenario scenario;
    private final World world;
    private final int idleTimers;
    private final int idleChannels;

    /**
     * Must be created before any client connects, because it counts an idle node's timers and channels as a baseline.
     */
    FinalStateReferee(Scenario scenario) {
        this.scenario = scenario;
        world = scenario.world;
        World.Host idle = scenario.faults.hosts().get(0);
        idleTimers = idle.process().timers();
        idleChannels = world.channels(idle).size();
    }

    void checkWhatClientsKnow() {
        for (ConnectionRecord viewer : scenario.connections.stream()
                .filter(connection -> !connection.isEnded())
                .toList()) {
            scenario.require(
                    scenario.connectionsOf(viewer.user)
                                    .filter(other -> other.isLive() && other.device.equals(viewer.device))
                                    .count()
                            == 1,
                    "A device has one connection",
                    viewer);
            for (String user : viewer.watching) {
                JsonNode told = viewer.client.sees(user);
                String truth = expectedPresence(viewer.user, user);
                scenario.require(
                        truth.equals(told.path("state").asText()
                                + told.path("lastSeen").asText()),
                        "Every watcher ends with the truth",
                        viewer,
                        told,
                        truth);
            }
            // A position may be expiring at this very moment.
            if (!shown(viewer).equals(expectedNearby(viewer.user))) {
                world.settle();
            }
            scenario.require(
                    shown(viewer).equals(expectedNearby(viewer.user)),
                    "Every nearby viewer ends with the truth",
                    viewer,
                    shown(viewer),
                    expectedNearby(viewer.user));
            Map<String, String> before = shown(viewer);
            Map<String, String> pulled = describe(world.call(viewer.host, "GET /v1/users/{id}/nearby", "", viewer.user)
                    .get("friends"));
            world.settle();
            scenario.require(
                    pulled.equals(before) || !before.equals(shown(viewer)),
                    "The pushes add up to the pull",
                    viewer,
                    before,
                    pulled);
        }
    }

    void checkWhatIsLeft() {
        List<World.Host> hosts = scenario.faults.hosts();
        for (World.Host host : hosts) { // A publish or a write may be in flight at this very moment.
            if (host.process().timers() != idleTimers
                    || Arrays.stream(Level.values())
                            .anyMatch(level -> host.engine().telemetry().level(level) != 0)) {
                world.pass(ofMillis(20));
            }
            scenario.require(
                    host.process().timers() == idleTimers,
                    "No timer is left",
                    host.id(),
                    host.process().timerOwners());
            scenario.require(
                    world.channels(host).size() == idleChannels,
                    "No subscription is left",
                    host.id(),
                    world.channels(host));
            Arrays.stream(Level.values())
                    .forEach(level -> scenario.require(
                            host.engine().telemetry().level(level) == 0, "A node holds nothing", host.id(), level));
        }
        SweepReport sweep = world.await(
                hosts.get(0).engine().inspector().dryRun(SweepPlan.EVERYTHING).finished());
        scenario.require(
                sweep.phase() == SweepReport.Phase.DONE
                        && sweep.findings().values().stream().allMatch(count -> count == 0),
                "A sweep finds nothing",
                sweep.samples(),
                sweep.problem());

        MemberList memberList = Futures.join(world.storeOf("fleet").registry().memberList());
        scenario.require(memberList.members().size() == hosts.size(), "No dead node is listed", memberList);
        for (RosterId roster : world.everBooted.stream()
                .flatMap(node -> RosterId.allOf(node).stream())
                .toList()) {
            RosterStore rosters = world.shardOf(roster).store().rosters();
            List<?> left = Stream.of(rosters.connections(), rosters.watches())
                    .flatMap(entries -> Futures.join(entries.page(roster, Page.START, 10)).items().stream())
                    .toList();
            scenario.require(left.isEmpty(), "No roster is left", roster, left);
        }
        for (String user : Scenario.USERS) {
            AccountSnapshot keys = Futures.join(world.storeOf(user).leases().inspect(new UserId(user), Set.of()));
            scenario.require(
                    keys.devices().isEmpty()
                            && keys.watchers().isEmpty()
                            && cached(user).fix() == null,
                    "No key is left but those that expire",
                    user,
                    keys.devices(),
                    keys.watchers(),
                    cached(user).fix());
        }
    }

    private String expectedPresence(String viewer, String user) {
        Profile profile = viewer.equals(user) ? Profile.EMPTY : profile(user);
        List<String> states = scenario.connectionsOf(user)
                .filter(ConnectionRecord::isLive)
                .map(connection -> connection.state)
                .toList();
        if (!viewer.equals(user) && !friends(viewer).contains(new UserId(user))) {
            return "unknown";
        } else if (!states.isEmpty() && !profile.invisible()) {
            return states.contains("online") ? "online" : "away";
        }
        return "offline"
                + Futures.join(world.durable.lastSeen().load(new UserId(user)))
                        .filter(last -> !profile.invisible() && !profile.hideLastSeen())
                        .map(last -> last.activity().at().toString())
                        .orElse("");
    }

    private Map<String, String> expectedNearby(String viewer) {
        Map<String, String> list = new TreeMap<>();
        Fix own = cached(viewer).fix();
        for (UserId friend : friends(viewer)) {
            PositionStore.StoredPosition cached = cached(friend.value());
            if (own != null && cached.fix() != null && !profile(friend.value()).invisible()) {
                VersionedRules rules = Futures.join(world.durable.rules().load(friend))
                        .filter(saved -> saved.version() > cached.rules().version())
                        .orElse(cached.rules());
                Precision precision = rules.sharing().precisionFor(new UserId(viewer));
                Position at = precision == Precision.EXACT
                        ? cached.fix().position()
                        : Grid.COARSE.centre(cached.fix().position());
                double meters = Distance.meters(own.position(), at);
                if (precision != Precision.NONE && meters <= RADIUS_METERS) {
                    list.put(friend.value(), at.latitude() + " " + at.longitude() + " " + Math.round(meters));
                }
            }
        }
        return list;
    }

    private static Map<String, String> shown(ConnectionRecord viewer) {
        return describe(viewer.client.nearby().values());
    }

    private static Map<String, String> describe(Iterable<JsonNode> friends) {
        Map<String, String> list = new TreeMap<>();
        friends.forEach(near -> list.put(
                near.get("user").asText(),
                near.get("latitude").asDouble() + " " + near.get("longitude").asDouble() + " " + near.get("meters")));
        return list;
    }

    private PositionStore.StoredPosition cached(String user) {
        return Futures.join(world.storeOf(user).positions().read(new UserId(user)));
    }

    private Profile profile(String user) {
        return Futures.join(world.durable.directory().profile(new UserId(user)));
    }

    /** Returns the user's friends, except those with a block in either direction. */
    private Set<UserId> friends(String user) {
        Set<UserId> friends =
                new TreeSet<>(Futures.join(world.durable.directory().friends(new UserId(user))));
        friends.removeAll(
                Futures.join(world.durable.blocks().blocksOf(new UserId(user))).eitherWay());
        return friends;
    }
}

package dev.muster.core.ops;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.archive.Archive;
import dev.muster.core.archive.Event;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.ClientCounts;
import dev.muster.core.telemetry.Harm;
import dev.muster.core.testing.Client;
import dev.muster.core.text.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Health, incidents and alerts of a fleet on virtual time. */
class IncidentsTest {
    private final World world = new World(Map.of("repair.every", "0s"));
    private final List<JsonNode> alerts = new ArrayList<>();
    private final World.Host one = start("one");
    private final World.Host two = start("two");
    private final Inspector inspector = two.engine().inspector();

    @Test
    void lossOfMostConnectionsIsCriticalUntilTheyAreBack() {
        List<Client> clients = connect(100, "ios/1");
        world.pass(ofSeconds(30));
        assertThat(health().text()).isEqualTo("Healthy: 2 nodes are serving 100 connections on the memory store.");

        clients.subList(0, 89).forEach(client -> client.socket().abort());
        world.pass(ofSeconds(3));
        assertThat(health().level()).isEqualTo(Health.Severity.CRITICAL);
        world.pass(ofMinutes(1));
        assertThat(health().text())
                .as("long after the last socket broke")
                .isEqualTo("Connections have fallen by 89%, from 100 to 11.");
        assertThat(world.await(inspector.events(lastHour())).events().get(0).text())
                .startsWith("Still open: ");

        connect(89, "ios/1");
        world.pass(ofMinutes(1));
        assertThat(health().level()).isEqualTo(Health.Severity.OK);
        assertThat(incidents()).singleElement().satisfies(incident -> {
            assertThat(incident.level()).isEqualTo(Health.Severity.CRITICAL);
            assertThat(incident.end()).isAfter(incident.start().plusSeconds(55));
            assertThat(incident.places(Health.Finding::nodes)).containsExactly("one", "two");
            assertThat(incident.hurt())
                    .isNotEmpty()
                    .allMatch(hurt -> hurt.harm() == Harm.CONNECTION_LOST || hurt.harm() == Harm.FLAPPED);
        });
        assertThat(alerts)
                .map(alert -> alert.get("text").asText().replaceFirst(":.*", "").replaceAll("\\d+", "N"))
                .containsExactly("simulated, critical", "simulated, resolved after N s");
        assertThat(alerts.toString()).doesNotContain("user-");
    }

    @Test
    void usersWhoSayGoodbyeAreNoLoss() {
        List<Client> clients = connect(100, "ios/1");
        world.pass(ofSeconds(30));
        clients.forEach(client -> client.socket().close());

        for (int second = 0; second < 90; second++) {
            world.pass(ofSeconds(1));
            assertThat(health().findings()).as("after %d s", second).isEmpty();
        }
    }

    @Test
    void deploymentThatWasStoppedStartsAfreshAndEndsWhatItLeftOpen() {
        flood(connect(100, "ios/1").get(0));
        world.pass(ofSeconds(20));
        Stream.of(one, two).forEach(host -> host.process().kill());
        world.pass(ofMinutes(11));

        World.Host later = start("later");
        flood(world.connect(later, "flooder", "phone"));
        world.pass(ofSeconds(15));

        assertThat(world.await(later.engine().inspector().monitoring().incidents(lastHour()))
                        .incidents())
                .map(incident -> incident.isOpen() + " " + (incident.length().toSeconds() < 30))
                .containsExactly("true true", "false true");
    }

    @Test
    void restartOfTheOnlyNodesIsNoLossOfConnections() {
        List<Client> clients = connect(100, "ios/1");
        world.pass(ofSeconds(22));
        clients.forEach(client -> client.socket().close());
        Stream.of(one, two).forEach(host -> world.await(host.engine().stop()));
        Stream.of(one, two).forEach(host -> host.process().kill());
        world.pass(ofSeconds(20));

        World.Host later = start("later");
        world.pass(ofSeconds(45));

        assertThat(world.await(later.engine().inspector().monitoring().health()).findings())
                .isEmpty();
    }

    /** The node that stalls is at first the judge, so it must also hand that over. */
    @Test
    void nodeThatStallsForMostOfEachSecondIsNamedWithItsWorstLag() {
        connect(10, "ios/1");
        world.pass(ofSeconds(5));
        for (int stall = 0; stall < 10; stall++) {
            one.process().freeze(ofMillis(2_500));
            world.pass(ofSeconds(3));
        }

        assertThat(health().text())
                .matches("Node one stalled \\d+ times in the last 30 s, for up to 2.[45] s. Its 5 connections .*");
        assertThat(world.await(inspector.fleet()).nodes().get(0).loopLag()).isBetween(ofMillis(2_400), ofMillis(2_501));
        assertThat(history(Figure.LOOP_LAG, Figure.Split.NODE))
                .containsOnlyKeys("one", "two")
                .hasEntrySatisfying("one", worst -> assertThat(worst).isBetween(2_400.0, 2_501.0));
        assertThat(two.engine().telemetry().prometheus().get())
                .contains(
                        "muster_health_level 2.0",
                        "muster_health_finding{kind=\"loop-stalled\",level=\"warning\"} 1.0");

        world.pass(ofMinutes(2));
        assertThat(incidents())
                .singleElement()
                .satisfies(incident -> assertThat(incident.isOpen()).isFalse());
        assertThat(alerts).hasSize(2);
    }

    @Test
    void leaseThatRanOutUnsettledIsNotDelayedByTheLengthOfItsSession() {
        world.befriend("ada", "bo");
        Instant now = world.time.now();
        Route ofNoNode = new Route(new NodeId("lost", 1), Clock.micros(now));
        world.storeOf("bo")
                .leases()
                .take(
                        new LeaseStore.Claim(new UserId("bo"), new DeviceId("phone"), ofNoNode),
                        State.ONLINE,
                        ofSeconds(295),
                        now,
                        Cause.CONNECTED,
                        1)
                .join();
        Client ada = world.connect(one, "ada", "phone").watch("bo");

        world.pass(ofSeconds(330));

        assertThat(ada.statesOf("bo")).containsExactly("online", "offline");
        assertThat(health().findings()).isEmpty();
        assertThat(history(Figure.PRESENCE_DELAY, null).getOrDefault("", 0.0)).isLessThan(30_000);
    }

    @Test
    void pushThatIsLateBeyondTheDebounceIsFound() {
        world.befriend("ada", "bo");
        Client bo = world.connect(two, "bo", "phone");
        world.connect(one, "ada", "phone").watch("bo");
        world.pass(ofSeconds(10));
        bo.become("away");
        world.pass(ofSeconds(10));
        assertThat(history(Figure.PRESENCE_DELAY, null).getOrDefault("", 0.0))
                .as("the debounce is no delay")
                .isLessThan(200);

        bo.become("online");
        world.pass(ofSeconds(1));
        one.process().freeze(ofSeconds(18));
        world.pass(ofSeconds(20));

        assertThat(health().text())
                .matches(
                        "Changes of presence reached users up to 1[34].\\d s late: 1 of \\d on one .* Likely cause: Node one stalled once .*");
    }

    @Test
    void nodeThatComesBackIsNotLeftDeadOnTheTimeline() {
        world.pass(ofSeconds(5));
        one.process().freeze(ofSeconds(25));
        world.pass(ofSeconds(20));
        assertThat(kinds(true)).contains("node-died");

        world.pass(ofSeconds(20));
        assertThat(kinds(true)).contains("node-stalled").doesNotContain("node-died");
        assertThat(world.await(inspector.events(lastHour(), null, false)).events())
                .as("for a reader of the first release")
                .allMatch(event -> event.kind().isReleased())
                .map(Event::text)
                .contains("one was silent for 25 s and taken for dead, but came back.");
    }

    @Test
    void outageOfTheStoreIsNoStallOfANodeAndIsAlertedWhileItLasts() {
        connect(10, "ios/1");
        world.pass(ofSeconds(5));
        world.conditions.liveStoreDown = true;
        world.conditions.durableStoreDown = true;
        world.pass(ofSeconds(25));
        assertThat(alerts).hasSize(1);
        assertThat(alerts.get(0).get("text").asText()).contains("critical", "The live store cannot be reached");

        world.conditions.liveStoreDown = false;
        world.conditions.durableStoreDown = false;
        world.pass(ofMinutes(2));
        assertThat(kinds(true)).contains("outage", "incident").doesNotContain("node-stalled", "node-died");
        assertThat(incidents())
                .singleElement()
                .satisfies(incident -> assertThat(incident.isOpen()).isFalse());
        assertThat(alerts).hasSize(2);
    }

    @Test
    void anotherNodeEndsTheIncidentOfAJudgeThatDied() {
        World.Host three = start("three");
        Client flooder = world.connect(three, "flooder", "phone");
        flood(flooder);
        world.pass(ofSeconds(10));
        assertThat(incidents()).singleElement().matches(Incident::isOpen);

        one.process().kill();
        world.pass(ofMinutes(3));

        assertThat(incidents()).singleElement().satisfies(incident -> {
            assertThat(incident.isOpen()).isFalse();
            assertThat(incident.findings())
                    .map(Health.Finding::kind)
                    .containsExactly(FindingKind.NODE_SILENT, FindingKind.USER_FLOODING);
        });
        assertThat(alerts).hasSize(2);
    }

    @Test
    void flappingClientStandsOutAndItsNameStaysText() {
        connect(200, "ios/1");
        String bad = "<!channel> @here";
        for (int round = 0; round < 3; round++) {
            List<Client> few = IntStream.range(0, 3)
                    .mapToObj(i -> hello(one, "bad-" + i, bad))
                    .toList();
            world.pass(ofSeconds(1));
            few.forEach(client -> client.socket().abort());
            world.pass(ofSeconds(round == 2 ? 8 : 11));
        }

        assertThat(health().findings())
                .filteredOn(finding -> finding.kind() == FindingKind.FLAPPING)
                .singleElement()
                .extracting(Health.Finding::clients)
                .isEqualTo(List.of(bad));
        TopLists top = world.await(inspector.monitoring().top());
        assertThat(top.flaps())
                .map(each -> each.user() + " " + each.count())
                .containsExactly("bad-0 2", "bad-1 2", "bad-2 2");
        assertThat(top.clients()).contains(new TopLists.Client("ios/1", 200, 0, 0));
        assertThat(history(Figure.FLAPS, Figure.Split.CLIENT))
                .containsEntry(bad, 3.0)
                .containsEntry("ios/1", 0.0);
        assertThat(alerts.get(0).get("text").asText())
                .contains("&lt;!channel&gt;")
                .doesNotContain("@here");
    }

    @Test
    void flooderIsNamedAmongManyAndForgottenWhenErased() {
        List<Client> others = connect(600, "ios/1");
        world.befriend("flooder", "user-0", "user-1");
        others.subList(0, 2).forEach(client -> client.watch("flooder"));
        flood(world.connect(one, "flooder", "phone"));
        others.forEach(client -> client.become("away"));
        world.pass(ofSeconds(10));

        UserId flooder = new UserId("flooder");
        TopLists top = world.await(inspector.monitoring().top());
        assertThat(health().findings())
                .singleElement()
                .extracting(Health.Finding::user)
                .isEqualTo(flooder);
        assertThat(List.of(
                        top.traffic().get(0),
                        top.refusals().get(0),
                        top.watchers().get(0)))
                .allMatch(first -> first.user().equals(flooder));
        assertThat(top.traffic().get(0).count()).isBetween(990L, 1_000L);
        assertThat(top.watchers().get(0).count()).isEqualTo(2);
        assertThat(Json.write(incidents())).contains("\"flooder\"");

        Operator operator = two.engine().operator(new Author("sre", ""));
        world.await(operator.erase(flooder));
        world.pass(ofSeconds(15));
        assertThat(Json.write(List.of(
                        incidents(),
                        health(),
                        world.await(inspector.monitoring().top()))))
                .doesNotContain("flooder");
        assertThat(world.await(inspector.events(lastHour(), flooder)).events())
                .isNotEmpty()
                .allMatch(event -> event.kind() == Event.Kind.AUDIT);
        assertThat(world.await(inspector.events(lastHour(), new UserId("user-0")))
                        .events())
                .isEmpty();
    }

    @Test
    void clientsChooseOnlySoManyNames() {
        IntStream.range(0, 100).forEach(i -> hello(one, "user-" + i, "made-up/" + i));
        Client tooLong = hello(one, "long", "x".repeat(65));
        world.pass(ofSeconds(2));

        assertThat(world.await(inspector.monitoring().top()).clients())
                .hasSize(ClientCounts.MAX_NAMES + 1)
                .startsWith(new TopLists.Client(ClientCounts.OTHERS, 100 - ClientCounts.MAX_NAMES, 0, 0));
        assertThat(tooLong.closeReason()).isEqualTo("client has at most 64 characters.");
    }

    @Test
    void lastSeenTimesThatKeepWaitingAreFound() {
        List<Client> clients = connect(300, "ios/1");
        world.conditions.durableStoreDown = true;
        clients.forEach(client -> client.socket().close());
        world.pass(ofSeconds(14));

        assertThat(health().findings())
                .map(Health.Finding::text)
                .contains("300 last-seen times are waiting for the durable store, on one and two.");
    }

    @Test
    void durableStoreThatIsDownIsFoundWithNothingWaiting() {
        world.pass(ofSeconds(5));
        world.conditions.durableStoreDown = true;
        world.pass(ofSeconds(14));
        assertThat(health().text()).startsWith("The durable store is not taking writes from one and two");

        world.conditions.durableStoreDown = false;
        world.pass(ofSeconds(14));
        assertThat(health().level()).isEqualTo(Health.Severity.OK);
    }

    @Test
    void judgeThatAloneIsCutOffDoesNotAlertOverAndOver() {
        world.pass(ofSeconds(5));
        world.setCutOff(one, true);
        world.pass(ofMinutes(3));
        int early = alerts.size();
        world.pass(ofMinutes(3));

        assertThat(alerts).isNotEmpty().hasSize(early);
        assertThat(incidents()).noneMatch(Incident::isOpen);
    }

    @Test
    void incidentOpensWhenEveryNodeStalls() {
        List<World.Host> all = List.of(one, two, start("three"));
        for (int round = 0; round < 20; round++) {
            all.subList(0, Math.min(round + 1, all.size()))
                    .forEach(host -> host.process().freeze(ofMillis(1_200)));
            world.pass(ofSeconds(3));
        }

        assertThat(incidents())
                .singleElement()
                .satisfies(incident ->
                        assertThat(incident.places(Health.Finding::nodes)).hasSize(3));
        assertThat(alerts).hasSize(1);
    }

    @Test
    void goodbyesThatWereMadeGoodHideNoLaterLoss() {
        List<Client> clients = new ArrayList<>(connect(100, "ios/1"));
        clients.add(world.connect(one, "one-more", "phone"));
        world.pass(ofSeconds(30));
        clients.remove(100).socket().close();
        for (int i = 0; i < 80; i++) {
            clients.get(i).socket().close();
            clients.set(i, hello(one, "user-" + i, "ios/1"));
            world.pass(ofSeconds(1));
        }
        world.pass(ofSeconds(30));

        clients.subList(0, 60).forEach(client -> client.socket().abort());
        world.pass(ofMinutes(1));

        assertThat(health().text()).startsWith("Connections have fallen by 60%");
    }

    @Test
    void erasureReachesAnIncidentThatTheStoreHasKeptPastItsTime() {
        UserId ada = new UserId("ada");
        Instant start = world.time.now().minus(ofDays(45));
        Incident old = new Incident(
                "old",
                Health.Severity.WARNING,
                start,
                start,
                start,
                start,
                "",
                "",
                List.of(Health.Finding.of(FindingKind.FLAPPING, Health.Severity.WARNING, 1, "")),
                List.of(new Incident.HurtUser(ada, Harm.FLAPPED, "one")));
        world.await(world.durable.archive().put(Archive.Series.INCIDENTS, Archive.Entry.of(start, old.id(), old)));

        world.await(two.engine().operator(new Author("sre", "")).erase(ada));

        assertThat(world.await(inspector.monitoring().incidents(new TimeRange(start, start)))
                        .incidents())
                .containsExactly(old.withoutUsers(ada::equals));
    }

    private World.Host start(String name) {
        World.Host host = world.start(name);
        host.engine().watchHealth((id, body) -> {
            alerts.add(Json.read(body, JsonNode.class));
            return Futures.done();
        });
        return host;
    }

    private List<Client> connect(int users, String client) {
        List<Client> clients = IntStream.range(0, users)
                .mapToObj(i -> hello(i % 2 == 0 ? one : two, "user-" + i, client))
                .toList();
        world.pass(ofSeconds(1));
        return clients;
    }

    private Client hello(World.Host host, String user, String client) {
        return world.dial(host)
                .send("{'type':'hello','token':%s,'device':'phone','client':%s}", world.token(user, ofDays(1)), client);
    }

    private static void flood(Client client) {
        IntStream.range(0, 1_000).forEach(i -> client.become("online"));
    }

    private Health health() {
        return world.await(inspector.monitoring().health());
    }

    private List<Incident> incidents() {
        return world.await(inspector.monitoring().incidents(lastHour())).incidents();
    }

    private List<String> kinds(boolean everyKind) {
        return world.await(inspector.events(lastHour(), null, everyKind)).events().stream()
                .map(event -> event.kind().word())
                .toList();
    }

    /** The highest value of each line. */
    private Map<String, Double> history(Figure figure, Figure.Split by) {
        return world
                .await(inspector.monitoring().history(lastHour(), HistoryQuery.of(List.of(figure), by)))
                .lines()
                .stream()
                .collect(Collectors.toMap(
                        History.Line::name,
                        line -> line.points().stream()
                                .mapToDouble(History.Point::value)
                                .max()
                                .orElseThrow()));
    }

    private TimeRange lastHour() {
        return TimeRange.last(ofHours(1), world.time.now());
    }
}

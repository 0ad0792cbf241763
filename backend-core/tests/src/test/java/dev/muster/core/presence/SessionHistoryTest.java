package dev.muster.core.presence;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.Author;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Route;
import dev.muster.core.model.SessionEnd;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.UserMoment;
import dev.muster.core.ops.UserSessions.Session;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import dev.muster.core.testing.Client;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is recorded of each way in which a session can end, on simulated nodes. */
class SessionHistoryTest {
    private static final UserId ADA = new UserId("ada");

    private World world = new World(Map.of("presence.history", "1h"));
    private World.Host one = world.start("one");
    private World.Host two = world.start("two");

    @Test
    void sessionIsOpenWhileItLastsAndIsOneWriteAtItsEnd() {
        Instant before = now();
        List<String> whileOpen = world.callsDuring(() -> {
            connect(one, "laptop");
            world.pass(ofMinutes(2));
        });
        assertThat(sessions())
                .extracting(Session::to, Session::cause, Session::node, Session::client)
                .containsExactly(tuple(null, null, "one", "ios/4.2"));
        assertThat(stored()).isEmpty();
        assertThat(whileOpen).contains("renew");

        Client phone = connect(two, "phone");
        world.pass(ofSeconds(20));
        Instant during = now();
        phone.socket().close();
        world.pass(ofSeconds(20));

        assertThat(stored()).extracting(PastSession::cause).containsExactly(SessionEnd.CLOSED);
        assertThat(two.engine().telemetry().total(Count.SESSIONS_SAVED)).isOne();
        assertThat(at(during.minusSeconds(1)).devices()).map(DeviceId::value).containsExactly("laptop", "phone");
        assertThat(at(during.plusSeconds(1)).devices()).map(DeviceId::value).containsExactly("laptop");
        assertThat(at(before.minusSeconds(1)).connected()).isFalse();
        assertThat(at(now().plusSeconds(60)).connected()).isNull();
    }

    @Test
    void eachEndHasItsCause() {
        connect(one, "a-broken").socket().abort();
        connect(one, "b-replaced");
        connect(two, "b-replaced").socket().close();
        connect(one, "c-silent").socket().goSilent();
        connect(one, "d-removed");
        world.await(two.engine().operator(new Author("sre", "")).disconnect(ADA, new DeviceId("d-removed")));
        world.pass(ofMinutes(2));
        connect(one, "e-drained");
        world.await(one.engine().drain());
        world.await(one.engine().stop());
        world.pass(ofMinutes(2));

        assertThat(sessions())
                .map(session -> session.device() + " " + session.cause().word())
                .containsExactly(
                        "a-broken broken",
                        "b-replaced replaced",
                        "b-replaced closed",
                        "c-silent expired",
                        "d-removed removed",
                        "e-drained drained");
    }

    @Test
    void reaperEndsADeadNodesSessionsAtItsLastBeatEvenIfTheDeviceHasMovedOn() {
        connect(one, "laptop");
        connect(one, "phone");
        world.pass(ofSeconds(20));
        Instant death = now();
        one.process().kill();
        world.pass(ofSeconds(3));
        connect(two, "phone");
        world.pass(ofMinutes(2));

        assertThat(stored()).hasSize(2).allSatisfy(session -> {
            assertThat(session.cause()).isEqualTo(SessionEnd.REAPED);
            assertThat(session.to()).isBetween(death.minusSeconds(2), death);
            assertThat(session.node()).isEqualTo("one");
            assertThat(session.client()).isEqualTo("ios/4.2");
        });
        assertThat(at(death.plusSeconds(1)).connected()).isFalse();
        assertThat(at(now()).devices()).map(DeviceId::value).containsExactly("phone");
    }

    @Test
    void sweepEndsASessionThatNoRosterLists() {
        Route route = new Route(new NodeId("gone", 1), Clock.micros(now()));
        LeaseStore.Claim claim =
                new LeaseStore.Claim(ADA, new DeviceId("phone"), route, new OpenSession(route, ofHours(1), "web/1"));
        world.storeOf("ada")
                .leases()
                .take(claim, State.ONLINE, ofSeconds(30), now(), Cause.CONNECTED, 1)
                .join();
        world.await(two.engine().operator(new Author("sre", "")).repair(ADA));

        assertThat(stored())
                .extracting(PastSession::cause, PastSession::node, PastSession::client)
                .containsExactly(tuple(SessionEnd.REPAIRED, "gone", "web/1"));
    }

    @Test
    @Tag("heavy")
    void sessionOutlastsAnOutageOfTheDurableStoreAndThenExpires() {
        Client phone = connect(one, "phone");
        Instant during = now();
        world.conditions.durableStoreDown = true;
        phone.socket().close();
        world.pass(ofSeconds(30));
        world.conditions.durableStoreDown = false;
        world.pass(ofSeconds(5));
        assertThat(at(during.minusMillis(10)).connected()).isTrue();

        world.pass(ofMinutes(62));
        assertThat(world.durable.sessions().userData().count().apply(ADA).join())
                .isZero();
        assertThat(at(during).connected()).isNull();
        assertThat(at(during).text()).contains("go back only 60 min");
    }

    @Test
    void frozenNodeThatNeverHeardOfAnErasureLeavesNoSessionAndNoSearchTerm() {
        Client phone = world.dial(one).hello(world.token("ada", ofHours(1)), "phone");
        world.pass(ofMillis(50));
        world.conditions.durableStoreDown = true;
        phone.socket().close();
        world.pass(ofSeconds(1));
        one.process().freeze(ofSeconds(8));
        world.conditions.durableStoreDown = false;
        world.conditions.messagesLost = 1;
        assertThat(world.await(two.engine().operator(new Author("sre", "")).erase(ADA))
                        .complete())
                .isTrue();
        world.pass(ofSeconds(20));

        assertThat(one.engine().telemetry().total(Count.SESSIONS_SAVED)).isOne();
        assertThat(stored()).isEmpty();
        assertThat(world.durable.searchIndex().termsOf(ADA).join()).isEmpty();
    }

    @Test
    void usersWhoWereSeenBeforeAnyNodeKeptSessionsMakeThatTimeUnknown() {
        world = new World(Map.of("presence.history", "1h"));
        Instant seen = now();
        world.durable
                .lastSeen()
                .save(ADA, new LastSeenStore.LastSeen(new Activity(seen, new DeviceId("phone")), 1))
                .join();
        world.pass(ofMinutes(5));
        two = world.start("two");
        world.pass(ofMinutes(2));

        assertThat(at(seen).connected()).isNull();
        assertThat(at(now().minusSeconds(60)).connected()).isFalse();
    }

    @Test
    void withHistoryOffNothingIsKeptAndTheAnswerNamesTheSetting() {
        world = new World(Map.of());
        one = world.start("one");
        two = world.start("two");
        connect(one, "phone").socket().close();
        connect(one, "laptop");
        assertThat(world.storeOf("ada").leases().inspect(ADA, Set.of()).join().devices())
                .singleElement()
                .satisfies(device -> assertThat(device.sessions()).isEmpty());
        one.process().kill();
        world.pass(ofMinutes(2));

        assertThat(world.durable.sessions().userData().count().apply(ADA).join())
                .isZero();
        assertThat(at(now()).connected()).isNull();
        assertThat(at(now()).text()).contains("presence.history");
    }

    private Client connect(World.Host node, String device) {
        Client client = world.dial(node)
                .send(
                        "{'type':'hello','token':%s,'device':%s,'client':'ios/4.2'}",
                        world.token("ada", ofDays(1)), device);
        world.settle();
        return client;
    }

    private Instant now() {
        return world.time.now();
    }

    private List<PastSession> stored() {
        return world.durable
                .sessions()
                .read(ADA, Instant.EPOCH, now(), 100, now())
                .join();
    }

    private List<Session> sessions() {
        return world.await(two.engine().inspector().users().sessions(ADA, null, null))
                .sessions();
    }

    private UserMoment at(Instant time) {
        return world.await(two.engine().inspector().users().connectedAt(ADA, time));
    }
}

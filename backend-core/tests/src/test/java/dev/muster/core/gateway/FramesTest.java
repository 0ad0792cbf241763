package dev.muster.core.gateway;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.UserId;
import dev.muster.core.ops.UserReport;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FramesTest {
    private final World world = new World(Map.of());
    private final World.Host host = world.start("one");

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "not json|JSON",
                "[]|JSON object",
                "{'type':'heartbeat'} trailing|JSON",
                "{'type':'dance'}|type must be",
                "{'type':'hello','token':'x','device':'d'}|already",
                "{'type':'heartbeat','state':'offline'}|state must be one of online, away",
                "{'type':'watch'}|users is missing",
                "{'type':'watch','users':'a'}|users must be a list",
                "{'type':'watch','users':[null]}|element of users",
                "{'type':'watch','users':[7]}|users must be",
                "{'type':'watch','users':['']}|1 to 128",
                "{'type':'watch','users':['a\\n']}|control characters",
                "{'type':'sharing'}|enabled is missing",
                "{'type':'sharing','enabled':'yes'}|true or false",
                "{'type':'sharing','enabled':true,'precision':'fine'}|one of none, coarse, exact",
                "{'type':'sharing','enabled':true,'forSeconds':-1}|forSeconds",
                "{'type':'location','latitude':95,'longitude':0}|latitude must be between",
                "{'type':'location','latitude':0,'longitude':'0'}|longitude must be a number",
                "{'type':'location','latitude':0,'longitude':0,'timestamp':'2030-01-01T12:00'}|offset"
            })
    void badFrameIsRefusedByNameAndChangesNothing(String frame, String named) {
        Client client = world.connect(host, "u", "phone");
        UserReport before = report();
        client.send(frame);
        world.settle();
        assertThat(client.lastAnswer().get("code").asText()).isEqualTo("bad_input");
        assertThat(client.lastAnswer().get("message").asText()).contains(named);
        assertThat(client.closeCode()).isZero();
        assertThat(report())
                .extracting(UserReport::revision, UserReport::sharing, UserReport::watchedFrom)
                .containsExactly(before.revision(), before.sharing(), List.of());
    }

    @Test
    void framesSentWithoutWaitingAreAnsweredInOrderWithTheirIds() {
        Client client = world.dial(host)
                .hello(world.token("u", ofHours(1)), "phone")
                .send("{'type':'watch','users':['u'],'id':1,'unknown':true}")
                .send("{'type':'nonsense','id':'two'}")
                .send("{'type':'heartbeat'}");
        world.settle();
        assertThat(client.answers())
                .extracting(answer -> answer.get("type").asText() + answer.path("id"))
                .containsExactly("ok1", "error\"two\"", "ok");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{'type':'heartbeat'}|4002",
                "junk|4002",
                "{'type':'hello','token':'x'}|4002",
                "{'type':'hello','token':'x','device':''}|4002",
                "{'type':'hello','token':'x','device':'d'}|4001"
            })
    void badFirstFrameCloses(String frame, int code) {
        Client client = world.dial(host).send(frame);
        world.settle();
        assertThat(client.closeCode()).isEqualTo(code);
    }

    /** A node that wakes may run its timers before it reads its sockets, and 4002 tells a client to stop for good. */
    @Test
    void timeForWhichTheNodeStalledDoesNotCountAgainstAHello() {
        Client slow = world.dial(host);
        Client mute = world.dial(host);
        world.pass(ofMillis(100));
        host.process().freeze(ofSeconds(11));
        world.pass(ofMillis(11_100));

        slow.hello(world.token("ada", ofDays(1)), "phone");
        world.pass(ofSeconds(10));

        assertThat(slow.closeCode()).isZero();
        assertThat(slow.isWelcomed()).isTrue();
        assertThat(mute.closeCode()).isEqualTo(4002);
    }

    @Test
    void helloMustComeWithinTenSeconds() {
        Client client = world.dial(host);
        world.pass(ofMillis(9_999));
        assertThat(client.closeCode()).isZero();
        world.pass(ofMillis(2));
        assertThat(client.closeCode()).isEqualTo(4002);
    }

    @Test
    void helloWhileTheStoreIsDownIsToldToTryLater() {
        world.conditions.liveStoreDown = true;
        Client client = world.connect(host, "u", "phone");
        world.pass(ofSeconds(3));
        assertThat(client.closeCode()).isEqualTo(1013);
    }

    @Test
    void socketClosesWhenItsTokenExpiresUnlessItHandsOverAFreshOneForTheSameUser() {
        Client lapsing = world.dial(host)
                .hello(world.token("u", ofMinutes(1)), "phone")
                .send("{'type':'token','token':%s}", world.token("other", ofHours(1)));
        Client renewing = world.dial(host)
                .hello(world.token("u", ofMinutes(1)), "laptop")
                .send("{'type':'token','token':%s}", world.token("u", ofHours(1)));
        world.pass(ofSeconds(62));
        assertThat(lapsing.lastAnswer().get("code").asText()).isEqualTo("forbidden");
        assertThat(lapsing.closeCode()).isEqualTo(4001);
        assertThat(renewing.closeCode()).isZero();
        world.pass(ofHours(1));
        assertThat(renewing.closeCode()).isEqualTo(4001);
    }

    private UserReport report() {
        return world.await(host.engine().inspector().user(new UserId("u")));
    }
}

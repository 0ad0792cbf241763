package dev.muster.core.client;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.muster.core.auth.Role;
import dev.muster.core.embed.EmbeddedNode;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Cause;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Node;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.testing.Tunnel;
import dev.muster.core.threads.Mailbox;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

class JavaClientTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private final Heard heard = new Heard();

    private static final class Heard implements MusterSocket.Listener {
        final List<String> events = new CopyOnWriteArrayList<>();
        final List<String> messages = new CopyOnWriteArrayList<>();
        final Map<String, String> states = new ConcurrentHashMap<>();
        volatile List<NearbyFriend> nearby = List.of();

        @Override
        public void connected(String node) {
            events.add(node);
        }

        @Override
        public void disconnected(int code, String reason) {
            events.add("lost " + code);
        }

        @Override
        public void ended(int code, String reason) {
            events.add("ended " + code);
        }

        @Override
        public void presence(Presence presence) {
            states.put(presence.user(), presence.state());
        }

        @Override
        public void nearby(List<NearbyFriend> friends) {
            nearby = friends;
        }

        @Override
        public void message(ChatMessage message) {
            messages.add(message.text());
        }
    }

    @Test
    void drainedSocketMovesToTheNextNodeAwayAndWatchingAndFollowingItsOpenGroup() {
        deployment.on(SharedRedis.SINGLE.emptied().uri()).set("threads.channel-above", 2);
        Node one = deployment.startNode("one");
        Node two = deployment.startNode("two");
        MusterApi service = service(two.api());
        service.befriend("ada", "bo").join();
        String oldest =
                service.createGroup("Oldest", List.of("ada", "bo", "cy")).join().thread();
        IntStream.range(0, Mailbox.MAX_RECENT)
                .forEach(i ->
                        service.createGroup("Later", List.of("ada", "bo", "cy")).join());
        MusterSocket ada = deployment.own(ada().node(one.socket(), one.api())
                .node(two.socket(), two.api())
                .connect());
        CompletableFuture.allOf(ada.away(true), ada.watch(List.of("bo")), ada.open(List.of(oldest)))
                .join();

        one.engine().drain().join();
        await().until(() -> heard.events.contains("two"));
        ada.share(SharingRules.off()).join();
        TestDeployment.Host.of(two).connect("bo", "phone").say(oldest, "1", "Still there?");

        await().until(() -> heard.messages.equals(List.of("Still there?")) && "online".equals(heard.states.get("bo")));
        assertThat(heard.events).containsExactly("one", "lost 1012", "two");
        assertThat(Futures.join(two.engine().inspector().user(new UserId("ada")))
                        .events()
                        .get(0))
                .extracting(event -> event.cause(), event -> event.state())
                .containsExactly(Cause.CONNECTED, State.AWAY);
    }

    @Test
    void userBlocksUnblocksAndDeletesAMessage() {
        TestDeployment.Host node = deployment.start("one");
        MusterApi ada = new MusterApi(node.api(), () -> TestDeployment.token("ada"));
        MusterApi bo = new MusterApi(node.api(), () -> TestDeployment.token("bo"));
        String thread = bo.directThread("ada", "bo").join().thread();

        ada.block("ada", "bo").join();
        assertThat(ada.blocks("ada").join()).containsExactly("bo");
        assertThatThrownBy(() -> Futures.join(bo.send(thread, "1", "hi")))
                .isInstanceOfSatisfying(
                        MusterException.class,
                        refused -> assertThat(refused.code()).isEqualTo("forbidden"));
        ada.unblock("ada", "bo").join();
        bo.deleteMessage(thread, bo.send(thread, "1", "hi").join()).join();

        assertThat(ada.messagesAfter(thread, 0, 10).join())
                .map(ChatMessage::text)
                .containsExactly("");
    }

    @Test
    void socketCatchesUpThroughARateLimitThatAllowsOneRequestAtATime() {
        TestDeployment.Host node = deployment.set("limits.request-rate", 1).start("one");
        node.connect("bo", "phone").say(node.service().openThread("ada", "bo"), "1", "missed");
        await().until(() -> node.metric("muster_messages_sent_total") == 1);

        deployment.own(ada().node(node.socket(), node.api()).connect());

        await().until(() -> heard.messages.equals(List.of("missed")));
    }

    @Test
    void afterAnOutageItHasEachMessageOnceAndInOrderAndHasSentItsOwnOnce() {
        TestDeployment.Host node = deployment.start("one");
        Tunnel path = deployment.own(new Tunnel(0, node.socket().getPort()));
        MusterApi bo = new MusterApi(node.api(), () -> TestDeployment.token("bo"));
        String thread = bo.directThread("ada", "bo").join().thread();
        bo.send(thread, "read", "read").join();
        service(node.api()).markRead(thread, "ada", 1).join();
        bo.send(thread, "unread", "unread").join();
        MusterSocket ada = deployment.own(ada().node(URI.create("ws://" + path.address() + "/v1/socket"), node.api())
                .connect());
        await().until(() -> heard.messages.contains("unread"));

        path.pointAt(node.api().getPort());
        await().until(() -> heard.events.contains("lost 1006"));
        List<String> missed =
                IntStream.range(0, 210).mapToObj(i -> "missed " + i).toList();
        missed.forEach(text -> bo.send(thread, text, text).join());
        CompletableFuture<Long> own = ada.send(thread, "own");
        path.pointAt(node.socket().getPort());

        assertThat(own.join()).isEqualTo(213);
        bo.send(bo.createGroup("New", List.of("ada", "bo")).join().thread(), "new", "new")
                .join();
        await().until(() -> heard.messages.containsAll(List.of("own", "new")));
        assertThat(heard.messages)
                .containsOnlyOnce("new")
                .filteredOn(text -> !text.equals("new"))
                .containsExactlyElementsOf(Stream.of(List.of("unread"), missed, List.of("own"))
                        .flatMap(List::stream)
                        .toList());
    }

    @Test
    @Execution(CONCURRENT)
    void connectionOutlivesItsTokensAndClosesCleanly() {
        TestDeployment.Host node = deployment
                .set("presence.grace", "1h")
                .set("presence.lease", "1h")
                .start("one");
        AtomicInteger made = new AtomicInteger();
        MusterSocket ada = MusterSocket.builder("phone", () -> {
                    made.incrementAndGet();
                    return TestDeployment.SIGNER.forUser(new UserId("ada"), ofSeconds(4));
                })
                .node(node.socket(), node.api())
                .listener(heard)
                .connect();

        await().until(() -> made.get() > 3 && node.metric("muster_heartbeats_total") > 3);
        ada.close();

        await().until(() -> service(node.api())
                .presence(List.of("ada"))
                .join()
                .get(0)
                .state()
                .equals("offline"));
        assertThat(heard.events).containsExactly("one");
        assertThat(codeOf(ada.away(true))).isEqualTo("closed");
    }

    @Test
    void socketThatWasReplacedOrWhoseTokensAreRefusedStaysClosed() {
        TestDeployment.Host node = deployment.start("one");
        deployment
                .own(ada().node(node.socket(), node.api()).connect())
                .away(false)
                .join();
        node.connect("ada", "phone");
        await().until(() -> heard.events.contains("ended 4009"));

        MusterSocket forged = deployment.own(MusterSocket.builder("phone", () -> "forged")
                .node(node.socket(), node.api())
                .listener(heard)
                .connect());

        assertThat(codeOf(forged.watch(List.of("bo")))).isEqualTo("closed");
        await().untilAsserted(() ->
                assertThat(heard.events).containsExactly("one", "ended 4009", "lost 4001", "lost 4001", "ended 4001"));
    }

    @Test
    void embeddedNodeAnswersEveryCallOfTheApi() {
        EmbeddedNode node = deployment.own(EmbeddedNode.builder(deployment.data())
                .ports(0, 0)
                .set("nearby.history", "1d")
                .environment(Map.of("MUSTER_SECRET", TestDeployment.SECRET))
                .start());
        MusterApi api = new MusterApi(node.api(), () -> node.roleToken("service", "test", ofHours(1)));
        String odd = "auth0|7/%s?";
        api.befriend("ada", odd).join();
        assertThat(api.friends("ada").join()).containsExactly(odd);
        api.changeProfile(odd, new UserProfile("Odd", null, true, null)).join();
        assertThat(api.profile(odd).join()).isEqualTo(new UserProfile("Odd", null, true, false));

        MusterSocket ada = deployment.own(ada().node(node.socket(), node.api()).connect());
        assertThat(codeOf(ada.locate(1, 1))).isEqualTo("not_sharing");
        ada.share(SharingRules.withFriends("coarse").except(odd, "exact").lasting(ofHours(1)))
                .join();
        assertThat(ada.locate(38.72, -9.14).join()).isEqualTo(ofSeconds(30));
        deployment
                .own(MusterSocket.builder("phone", () -> node.userToken(odd, ofHours(1)))
                        .node(node.socket(), node.api())
                        .connect())
                .away(false)
                .join();
        api.share(odd, SharingRules.withFriends("exact").withHistory()).join();
        api.locate(odd, 38.721, -9.14).join();
        await().until(() -> heard.nearby.equals(List.of(new NearbyFriend(odd, 38.721, -9.14, 111, "exact"))));
        assertThat(api.nearby(odd).join()).containsExactly(new NearbyFriend("ada", 38.72, -9.14, 111, "exact"));
        Supplier<List<Trail.Step>> trail =
                () -> api.history(odd, Instant.EPOCH, Instant.now().plusSeconds(60))
                        .join()
                        .points();
        await().until(() -> trail.get().size() == 1);
        api.deleteHistory(odd).join();
        assertThat(trail.get()).isEmpty();
        api.unfriend("ada", odd).join();
        await().until(() -> heard.nearby.isEmpty());

        Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(90);
        assertThat(api.ping("r", 38.72, -9.14, start).join()).isTrue();
        assertThat(api.nearestRiders(38.72, -9.14, 5, 100).join())
                .containsExactly(new NearbyRider("r", 0, 38.72, -9.14, start));
        assertThat(api.pingOffline("r", start.plusSeconds(60)).join()).isTrue();
        assertThat(api.rider("r").join().location().coordinates()).containsExactly(-9.14, 38.72);
        LocalDate day = LocalDate.ofInstant(start, ZoneOffset.UTC);
        await().until(() -> api.activeTime("r", day, day.plusDays(1)).join().values().stream()
                        .mapToLong(Duration::toSeconds)
                        .sum()
                == 60);

        String group = api.createGroup("First", List.of("ada")).join().thread();
        api.addMember(group, odd)
                .thenCompose(added -> api.addMember(group, "cy"))
                .thenCompose(added -> api.removeMember(group, "cy"))
                .join();
        api.changeThread(group, "Second", null)
                .thenCompose(changed -> api.mute(group, odd, true))
                .join();
        assertThat(api.thread(group).join().members()).containsExactly("ada", odd);
        ada.send(group, "Hello").join();
        ChatMessage hello = api.messagesBefore(group, 9, 1).join().get(0);
        assertThat(api.inbox(odd, null).join().threads())
                .containsExactly(new InboxPage.Entry(group, "Second", null, 1, true, hello));
        assertThat(codeOf(api.call("GET", "/v1/ops/fleet", null))).isEqualTo("forbidden");
        assertThatThrownBy(() ->
                        EmbeddedNode.builder(deployment.data()).ports(0, 0).start())
                .isInstanceOf(MusterException.class)
                .hasMessageContaining("locked");
    }

    private MusterSocket.Builder ada() {
        return MusterSocket.builder("phone", () -> TestDeployment.token("ada")).listener(heard);
    }

    private static MusterApi service(URI api) {
        return new MusterApi(api, () -> TestDeployment.SIGNER.forRole(Role.SERVICE, "test", ofHours(1)));
    }

    private static String codeOf(CompletableFuture<?> failing) {
        return failing.handle((value, failure) -> ((MusterException) failure.getCause()).code())
                .join();
    }
}

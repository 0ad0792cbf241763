package dev.muster.core.threads;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.testing.Client;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two nodes on virtual time, on which a group of more than three has a channel. */
class ThreadsTest {
    private static final String MEMBER = Chat.MEMBER;

    private final World world = new World(Map.of("threads.channel-above", "3", "presence.reread", "20s"));
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");
    private final Chat chat = new Chat(world, one);

    @Test
    void pairHasOneDirectThreadEvenIfBothOpenItAtOnceButGroupsAreEachTheirOwn() {
        CompletableFuture<JsonNode> first = chat.begin("a", "POST /v1/threads", "{'members':['a','b']}");
        CompletableFuture<JsonNode> second =
                new Chat(world, two).begin("b", "POST /v1/threads", "{'members':['b','a','b']}");

        assertThat(world.await(first)).isEqualTo(world.await(second));
        assertThat(List.of(open("a", "b"), open("a", "b", "c"), open("a", "b", "c")))
                .doesNotHaveDuplicates()
                .startsWith(first.join().get("thread").asText());
        assertThatThrownBy(() -> as("a", "PUT" + MEMBER, "", "c", open("a", "b")))
                .hasMessageContaining("direct");
    }

    @Test
    void everyDeviceGetsAMessageOnceAndARepeatGivesItsNumber() {
        String thread = open("a", "b");
        List<Client> devices = List.of(
                world.connect(one, "a", "phone"), world.connect(two, "a", "laptop"), world.connect(two, "b", "phone"));

        for (Client device : devices) {
            device.say(thread, "same id", "hello");
            world.settle();
        }

        assertThat(devices)
                .map(device -> device.lastAnswer().get("seq").asLong())
                .containsExactly(1L, 1L, 2L);
        assertThat(devices).map(device -> device.seqsIn(thread)).containsOnly(List.of(1L, 2L));
        assertThat(devices.get(2).frames("message").get(0).toString())
                .contains("\"from\":\"a\",\"text\":\"hello\",\"at\":\"2030-");
    }

    @Test
    void onlyMembersReadSendOrAddAndOnlyTheCreatorRemovesOthers() {
        String thread = open("a", "b", "c");

        for (String route : List.of(
                "GET /v1/threads/{t}",
                "PATCH /v1/threads/{t}",
                "GET /v1/threads/{t}/messages",
                "POST /v1/threads/{t}/messages",
                "PUT" + MEMBER,
                "PATCH" + MEMBER,
                "DELETE" + MEMBER)) {
            assertThatThrownBy(() -> as("x", route, "{'clientId':'1','text':'hi'}", "x", thread))
                    .as(route)
                    .hasMessageContaining("only for the thread's members");
        }
        assertThatThrownBy(() -> as("x", "POST /v1/threads", "{'members':['a','b']}"))
                .hasMessageContaining("include the caller");
        assertThatThrownBy(() -> as("b", "DELETE" + MEMBER, "", "c", thread)).hasMessageContaining("creator");
        as("b", "PUT" + MEMBER, "", "d", thread);
        as("b", "DELETE" + MEMBER, "", "b", thread);
        as("a", "DELETE" + MEMBER, "", "c", thread);

        assertThat(as("d", "PATCH /v1/threads/{t}", "{'title':'Trip'}", thread).toString())
                .contains("\"title\":\"Trip\",\"members\":[\"a\",\"d\"],\"creator\":\"a\"");
    }

    @Test
    void groupThatGrowsAChannelLosesNothingAndARemovedMemberGetsNoMore() {
        String thread = open("a", "b", "c");
        Client stays = world.connect(two, "b", "phone");
        Client leaves = world.connect(two, "c", "phone");
        Client joins = world.connect(two, "d", "phone");
        send("a", thread);

        List<CompletableFuture<JsonNode>> racing = Stream.of("d", "e")
                .map(user -> new Chat(world, two).begin("a", "PUT" + MEMBER, "", user, thread))
                .toList();
        IntStream.range(0, 5).forEach(i -> send("a", thread));
        world.await(Futures.all(racing));
        world.settle();
        as("a", "DELETE" + MEMBER, "", "c", thread);
        send("a", thread);
        world.settle();

        assertThat(stays.seqsIn(thread)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L);
        assertThat(leaves.seqsIn(thread)).endsWith(6L);
        assertThat(joins.seqsIn(thread)).endsWith(7L).doesNotContain(1L);
        assertThat(two.engine().telemetry().level(Level.THREAD_SUBSCRIPTIONS)).isEqualTo(1);
        assertThatThrownBy(() -> send("c", thread)).isInstanceOf(Refusal.class);
    }

    @Test
    void lateCopyOfAMessageIsNotPushedToAMemberWhoHasLeftSince() {
        String thread = open("a", "b", "c");
        Client leaves = world.connect(two, "c", "phone");
        world.conditions.messagesRepeated = 1;
        send("a", thread);
        world.conditions.messagesRepeated = 0;
        Stream.of("d", "e").forEach(user -> as("a", "PUT" + MEMBER, "", user, thread));
        world.settle();
        as("a", "DELETE" + MEMBER, "", "c", thread);
        send("a", thread);
        world.pass(ofSeconds(4));

        assertThat(leaves.seqsIn(thread)).containsExactly(1L);
    }

    @Test
    void largeGroupThatIsNotRecentIsPushedOnlyWhileItIsOpen() {
        String oldest = open("a", "b", "c", "d");
        IntStream.range(0, Mailbox.MAX_RECENT).forEach(i -> open("a", "b", "c", "d"));
        Client phone = world.connect(two, "b", "phone");
        send("a", oldest);
        world.settle();
        assertThat(phone.seqsIn(oldest)).isEmpty();

        for (List<String> onScreen : List.of(List.of(oldest), List.<String>of())) {
            phone.send("{'type':'open','threads':%s}", onScreen);
            world.settle();
            send("a", oldest);
            world.settle();
        }

        assertThat(phone.seqsIn(oldest)).containsExactly(1L, 2L);
    }

    @Test
    void lostPushIsRecoveredByTheNextMessageOrTheRereadButWhatCameBeforeHelloIsNot() {
        String thread = open("a", "b");
        send("a", thread);
        Client phone = world.connect(two, "b", "phone");

        for (double lost : List.of(1.0, 0.0, 1.0)) {
            world.conditions.messagesLost = lost;
            send("a", thread);
            world.settle();
        }
        assertThat(phone.seqsIn(thread)).containsExactly(2L, 3L);
        world.pass(ofSeconds(21));

        assertThat(phone.seqsIn(thread)).containsExactly(2L, 3L, 4L);
    }

    @Test
    void inboxIsPagedLatestFirstWithUnreadCountsThatOnlyFall() {
        List<String> threads = List.of(open("a", "b"), open("a", "b", "c"), open("b", "d"), open("a", "b", "e"));
        Stream.of(1, 0, 0, 0, 3).forEach(i -> send("a", threads.get(i)));
        as("b", "DELETE" + MEMBER, "", "b", threads.get(3));
        as("b", "PATCH" + MEMBER, "{'readSeq':2,'muted':true}", "b", threads.get(0));
        assertThat(as("b", "PATCH" + MEMBER, "{'readSeq':1}", "b", threads.get(0)))
                .isEqualTo(Client.tree("{'muted':true,'readSeq':2}"));

        JsonNode first = as("b", "GET /v1/users/{id}/threads?limit=2", "", "b");
        JsonNode second =
                as("b", "GET /v1/users/{id}/threads?cursor=" + first.get("next").asText(), "", "b");

        assertThat(Stream.of(first, second).flatMap(page -> page.get("threads").valueStream()))
                .map(item -> threads.indexOf(item.get("thread").asText()) + " " + item.get("unread") + " "
                        + item.get("muted") + " " + item.at("/lastMessage/seq"))
                .containsExactly("0 1 true 3", "1 1 false 1", "2 0 false ");
        assertThat(as("a", "GET /v1/users/{id}/threads", "", "a").findValuesAsText("unread"))
                .containsOnly("0");
    }

    @ParameterizedTest
    @CsvSource({
        "limit=2, 4 5",
        "after=0&limit=2, 1 2",
        "after=3, 4 5",
        "before=4&limit=2, 2 3",
        "after=1&before=4, 2 3",
        "after=5, ''",
        "before=0, ''"
    })
    void messagesArePagedBothWays(String query, String seqs) {
        String thread = open("a", "b");
        IntStream.range(0, 5).forEach(i -> send("a", thread));

        assertThat(String.join(
                        " ",
                        as("b", "GET /v1/threads/{t}/messages?" + query, "", thread)
                                .findValuesAsText("seq")))
                .isEqualTo(seqs);
    }

    @Test
    void senderOrServiceDeletesAMessageWhichKeepsItsNumber() {
        String thread = open("a", "b", "c");
        Stream.of("a", "b", "c", "a").forEach(from -> send(from, thread));
        String delete = "DELETE /v1/threads/{t}/messages/{seq}";
        chat.leave("c", thread);

        Chat.assertRefused(Refusal.Code.FORBIDDEN, "sender", () -> as("b", delete, "", "1", thread));
        Chat.assertRefused(Refusal.Code.FORBIDDEN, "members", () -> as("x", delete, "", "9", thread));
        Chat.assertRefused(Refusal.Code.NOT_FOUND, "message", () -> as("a", delete, "", "5", thread));
        Chat.assertRefused(Refusal.Code.BAD_INPUT, "seq", () -> as("a", delete, "", "-1", thread));
        for (int repeat = 0; repeat < 2; repeat++) {
            as("a", delete, "", "4", thread);
            as("c", delete, "", "3", thread);
            world.call(one, delete, "", "2", thread);
        }

        assertThat(as("b", "GET /v1/threads/{t}/messages", "", thread).get("messages"))
                .map(message -> message.get("seq")
                        + message.path("from").asText()
                        + message.get("text").asText())
                .containsExactly("1ahi", "2", "3", "4");
        assertThat(as("b", "GET /v1/users/{id}/threads", "", "b")
                        .at("/threads/0/lastMessage/text")
                        .asText())
                .isEmpty();
        assertThat(chat.total(Count.MESSAGES_DELETED)).isEqualTo(3);
    }

    private JsonNode as(String user, String route, String body, String... ids) {
        return chat.as(user, route, body, ids);
    }

    private String open(String... members) {
        return chat.open(members);
    }

    private void send(String from, String thread) {
        chat.send(from, thread);
    }
}

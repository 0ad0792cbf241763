package dev.muster.core.threads;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadNoticesTest {
    private final World world = new World(Map.of("threads.channel-above", "2"));
    private final Chat chat = new Chat(world, world.start("one"));
    private final World.Host two = world.start("two");

    @Test
    void memberIsToldOnceOfBeingAddedAndOfBeingRemoved() {
        Client bo = world.connect(two, "bo", "phone");
        String direct = chat.open("ada", "bo");
        chat.open("bo", "ada");
        String group = chat.open("ada", "cy", "di");
        for (int twice = 0; twice < 2; twice++) {
            chat.add("ada", "bo", group);
        }
        world.settle();
        for (int twice = 0; twice < 2; twice++) {
            chat.as("ada", "DELETE" + Chat.MEMBER, "", "bo", group);
        }
        world.settle();

        assertThat(bo.frames("thread"))
                .containsExactly(notice(direct, "added"), notice(group, "added"), notice(group, "removed"));
    }

    /** With 150, the oldest is parked in the member's inbox index. */
    @ParameterizedTest
    @ValueSource(ints = {21, 150})
    void memberOfManyLargeGroupsHearsThatTheOldestHasUnreadMessages(int groups) {
        List<String> all = IntStream.range(0, groups)
                .mapToObj(n -> chat.open("ada", "bo", "cy"))
                .toList();
        String oldest = all.get(0);
        chat.inbox("bo", 10);
        world.pass(ofSeconds(5));
        Client bo = world.connect(two, "bo", "phone");
        world.pass(ofSeconds(2));
        assertThat(Futures.join(world.durable.inboxIndex().parkedFor(new UserId("bo"), new ThreadId(oldest)))
                        .isPresent())
                .isEqualTo(groups > 100);
        assertThat(bo.frames("thread")).isEmpty();

        chat.send("ada", oldest);
        world.pass(ofSeconds(2));
        assertThat(bo.frames("thread"))
                .containsExactly(Client.tree("{'type':'thread','thread':%s,'change':'unread','seq':1}", oldest));

        IntStream.range(0, 10).forEach(n -> chat.send("ada", oldest));
        world.pass(ofSeconds(2));
        chat.send("bo", oldest);
        world.pass(ofSeconds(2));
        assertThat(bo.frames("thread"))
                .hasSizeBetween(2, 3)
                .last()
                .extracting(last -> last.get("seq").asInt())
                .isEqualTo(11);
        assertThat(bo.seqsIn(oldest)).isEmpty();

        bo.send("{'type':'open','threads':[%s]}", oldest);
        world.settle();
        int told = bo.frames("thread").size();
        chat.send("ada", oldest);
        world.pass(ofSeconds(2));
        assertThat(bo.seqsIn(oldest)).endsWith(13L);
        assertThat(bo.frames("thread")).hasSize(told);
    }

    @Test
    void formerMemberHearsNothingMore() {
        List<String> all = IntStream.range(0, 21)
                .mapToObj(n -> chat.open("ada", "bo", "cy", "di"))
                .toList();
        Client bo = world.connect(two, "bo", "phone");
        chat.leave("bo", all.get(0));
        chat.send("ada", all.get(0));
        world.pass(ofSeconds(3));

        assertThat(bo.frames("thread")).containsExactly(notice(all.get(0), "removed"));
        assertThat(world.channels(two)).noneMatch(channel -> channel.contains(all.get(0)));
    }

    @ParameterizedTest
    @CsvSource({"0,0", "120,0", "120,120"})
    void profilesAreGivenOfFriendsAndFellowMembersOnly(int ownThreads, int theirThreads) {
        IntStream.range(0, ownThreads).forEach(n -> chat.open("ada", "a" + n));
        IntStream.range(0, theirThreads).forEach(n -> chat.open("fellow", "b" + n));
        List<String> users = List.of("stranger", "fellow", "former", "friend", "ada");
        users.forEach(user ->
                chat.as(user, "PATCH /v1/users/{id}/profile", "{'name':'" + user + "!','status':'private'}", user));
        world.befriend("ada", "friend");
        chat.leave("former", chat.open("ada", "fellow", "former"));
        chat.open("fellow", "stranger");
        String query = Client.json("{'users':%s}", users);

        assertThat(chat.as("ada", "POST /v1/profiles/query", query))
                .isEqualTo(
                        Client.tree(
                                "{'users':[{'user':'fellow','name':'fellow!'},{'user':'friend','name':'friend!'},{'user':'ada','name':'ada!'}]}"));
        assertThat(world.call(two, "POST /v1/profiles/query", query).get("users"))
                .hasSize(5);
    }

    private static JsonNode notice(String thread, String change) {
        return Client.tree("{'type':'thread','thread':%s,'change':%s}", thread, change);
    }
}

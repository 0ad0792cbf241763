package dev.muster.core.threads;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whom a user may put in a thread, and how many, on two nodes and virtual time. */
class JoiningTest {
    private World world;
    private Chat one;
    private Chat two;

    private void start(String setting, String value) {
        world = new World(Map.of(setting, value));
        one = new Chat(world, world.start("one"));
        two = new Chat(world, world.start("two"));
    }

    @Test
    void audienceOfFriendsHoldsForEveryNewcomerAndEndsNoThread() {
        start("threads.audience", "friends");
        world.befriend("a", "b", "c");
        world.befriend("b", "x");
        String direct = one.open("a", "b");
        String group = one.open("a", "b", "c");

        for (Runnable attempt : List.<Runnable>of(
                () -> one.open("a", "x"), () -> one.open("a", "b", "x"), () -> one.add("a", "x", group))) {
            Chat.assertRefused(Refusal.Code.FORBIDDEN, "threads.audience", attempt);
        }
        assertThat(one.total(Count.AUDIENCE_REFUSED)).isEqualTo(3);
        assertThat(one.inbox("x", 10)).isEmpty();

        one.add("b", "x", group);
        world.call(one.host(), "DELETE /v1/users/{id}/friends/{other}", "", "a", "b");
        assertThat(one.open("a", "b")).isEqualTo(direct);
        one.send("a", direct);
    }

    @Test
    void audienceOfNoneLeavesItToTheService() {
        start("threads.audience", "none");
        world.befriend("a", "b", "d");
        String group = world.call(one.host(), "POST /v1/threads", "{'members':['a','b','c']}")
                .get("thread")
                .asText();

        Chat.assertRefused(Refusal.Code.FORBIDDEN, "threads.audience", () -> one.open("a", "b"));
        Chat.assertRefused(Refusal.Code.FORBIDDEN, "threads.audience", () -> one.add("a", "d", group));
        world.call(one.host(), "PUT" + Chat.MEMBER, "", "d", group);
        one.send("d", group);
        one.leave("d", group);
    }

    @Test
    void userIsInSoManyThreadsWhoeverAddsThemAndLeavingMakesRoom() {
        start("limits.threads", "3");
        String direct = one.open("a", "b");
        String group = one.open("a", "b", "c");
        String other = one.open("x", "y", "z");
        one.open("c", "a");

        for (Runnable attempt : List.<Runnable>of(
                () -> two.open("a", "d"),
                () -> two.open("d", "a"),
                () -> two.add("x", "a", other),
                () -> world.call(two.host(), "PUT" + Chat.MEMBER, "", "a", other))) {
            Chat.assertRefused(Refusal.Code.LIMIT_EXCEEDED, "3 threads per user (limits.threads)", attempt);
        }
        assertThat(two.total(Count.THREADS_REFUSED)).isEqualTo(4);
        assertThat(two.open("a", "b")).isEqualTo(direct);
        two.add("b", "a", group);

        one.leave("a", group);
        two.add("x", "a", other);
        Chat.assertRefused(Refusal.Code.LIMIT_EXCEEDED, "limits.threads", () -> two.add("b", "a", group));
    }

    @Test
    void threadsThatRaceOnOneNodeStopAtTheLimit() {
        start("limits.threads", "3");
        IntStream.range(0, 10).forEach(i -> Futures.when(one.beginOpening("u" + i, "a"), made -> {}, refused -> {}));
        world.settle();

        assertThat(one.inbox("a", 10)).hasSize(3);
        assertThat(one.total(Count.THREADS_REFUSED)).isEqualTo(7);
    }

    @Test
    void threadThatIsListedWithoutMembershipDoesNotCount() {
        start("limits.threads", "2");
        ThreadInfo.ThreadMember member = new ThreadInfo.ThreadMember(world.time.now(), 0, false);
        for (String thread : List.of(one.open("x", "y", "z"), one.open("p", "q", "r"), "gnevermade")) {
            world.durable
                    .threads()
                    .markRead(new UserId("a"), new ThreadId(thread), member, 0)
                    .join();
        }

        one.open("a", "b");
        one.open("a", "c");
        Chat.assertRefused(Refusal.Code.LIMIT_EXCEEDED, "limits.threads", () -> one.open("a", "d"));
    }

    @Test
    void invitationsCountEachOtherMemberUntilTheNextDayAndARefusalSpendsNone() {
        start("limits.invitations", "4");
        String group = one.open("a", "b", "c");
        two.open("a", "b");
        two.open("a", "b");
        two.add("a", "b", group);
        one.block("z", "a");
        Chat.assertRefused(Refusal.Code.FORBIDDEN, "not taking", () -> one.open("a", "z"));
        Chat.assertRefused(Refusal.Code.LIMIT_EXCEEDED, "limits.invitations", () -> one.open("a", "d", "e"));
        one.leave("c", group);
        one.add("a", "c", group);
        one.leave("c", group);

        Chat.assertRefused(
                Refusal.Code.LIMIT_EXCEEDED,
                "4 others added to threads in a day (limits.invitations)",
                () -> two.add("a", "c", group));
        assertThat(List.of(one, two))
                .map(node -> node.total(Count.INVITATIONS_REFUSED))
                .containsExactly(1L, 1L);
        two.add("b", "d", group);
        world.call(one.host(), "POST /v1/threads", "{'members':['a','p','q','r','s','t']}");

        Stream.of(one, two).forEach(node -> node.host().process().kill());
        world.pass(ofDays(1));
        new Chat(world, world.start("three")).open("a", "p", "q", "r", "s");
    }

    @Test
    void invitationsThatRaceOnTwoNodesStopAtTheLimit() {
        start("limits.invitations", "5");
        IntStream.range(0, 12)
                .forEach(i ->
                        Futures.when((i % 2 == 0 ? one : two).beginOpening("a", "u" + i), made -> {}, refused -> {}));
        world.pass(ofSeconds(1));

        assertThat(one.inbox("a", 20)).hasSize(5);
    }
}

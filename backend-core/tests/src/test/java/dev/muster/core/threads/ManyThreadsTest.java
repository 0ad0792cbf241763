package dev.muster.core.threads;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import dev.muster.core.testing.Client;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A user with far more threads than the threshold for an inbox index, on virtual time. A group of more than three has a
 * channel.
 */
class ManyThreadsTest {
    private static final Set<String> INDEX_WRITES = Set.of("activate", "deactivate", "park", "unpark", "markRead");

    private final World world = new World(Map.of("threads.channel-above", "3", "presence.reread", "60s"));
    private final Chat one = new Chat(world, world.start("one"));
    private final Chat two = new Chat(world, world.start("two"));
    private int others;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void helloAndTheFirstPageReadABoundedNumberOfThreads(int othersInEach) {
        open(1_500, othersInEach);

        assertThat(calls(() -> world.connect(two.host(), "u", "phone")))
                .filteredOn("head"::equals)
                .hasSizeLessThan(200);
        long scans = two.total(Count.INBOX_SCANS);
        List<String> page = calls(() -> assertThat(two.as("u", "GET /v1/users/{id}/threads?limit=10", "", "u")
                        .get("threads"))
                .hasSize(10));
        assertThat(page).hasSizeLessThan(200).doesNotContain("currentThreadsOf");
        assertThat(scans + two.total(Count.INBOX_SCANS)).isZero();
    }

    @Test
    void groupsThatWereLeftCostNothingAndErasureStillBlanksThem() {
        List<String> groups = open(300, 2);
        one.send("u", groups.get(0));
        groups.subList(0, 299).forEach(group -> one.leave("u", group));

        assertThat(calls(() -> assertThat(two.inbox("u", 100)).containsExactly(groups.get(299))))
                .filteredOn("head"::equals)
                .hasSize(1);
        assertThat(world.await(one.host()
                                .engine()
                                .operator(new Author("sre", ""))
                                .erase(new UserId("u")))
                        .complete())
                .isTrue();
        assertThat(world.call(one.host(), "GET /v1/threads/{t}/messages", "", groups.get(0))
                        .findValuesAsText("text"))
                .containsExactly("");
    }

    @Test
    void messageToALargeGroupWritesNothingForItsMembers() {
        String group =
                one.open(Stream.concat(Stream.of("u"), IntStream.range(1, 5_000).mapToObj(i -> "m" + i))
                        .toArray(String[]::new));
        open(300, 1);

        assertThat(calls(() -> one.send("m1", group)))
                .filteredOn(INDEX_WRITES::contains)
                .containsExactly("markRead");
        assertThat(two.inbox("u", 100)).startsWith(group);
    }

    @Test
    void oldThreadsArePushedThroughALostMessageAndWhenTheyGrowAChannel() {
        String direct = one.open("a", "u");
        String large = one.open("a", "b", "c", "u");
        String growing = one.open("a", "b", "u");
        open(300, 1);
        one.add("a", "c", growing);
        Client phone = world.connect(two.host(), "u", "phone");
        Stream.of(large, growing).forEach(thread -> one.send("a", thread));
        world.settle();
        assertThat(Stream.of(large, growing)).map(phone::seqsIn).containsOnly(List.of(1L));

        world.conditions.messagesLost = 1;
        one.send("a", direct);
        world.settle();
        world.conditions.messagesLost = 0;
        open(200, 1);
        assertThat(world.durable.inboxIndex().active(new UserId("u")).join()).doesNotContain(new ThreadId(direct));
        assertThat(phone.seqsIn(direct)).isEmpty();
        world.pass(ofSeconds(60));
        assertThat(phone.seqsIn(direct)).containsExactly(1L);
    }

    @Test
    void threadWhoseSenderDiedAfterTheCommitKeepsItsPlaceUntilItIsRead() {
        String oldest = one.open("a", "u");
        open(300, 1);
        world.afterNext("append", () -> one.host().process().kill());
        CompletableFuture<JsonNode> unanswered = one.beginSending("a", oldest);
        world.settle();

        assertThat(unanswered).isNotDone();
        assertThat(two.inbox("u", 70)).hasSize(301).endsWith(oldest);
        world.settle();
        assertThat(two.inbox("u", 100)).hasSize(301).startsWith(oldest);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void afterAnyRaceOfSendsJoinsAndLeavesThePagesAreThoseOfBruteForce(long seed) {
        Random random = new Random(seed);
        List<String> threads = new ArrayList<>(open(120, 2));
        threads.addAll(open(60, 3));
        world.conditions.answersLost = 0.01;
        world.conditions.commandsRepeated = 0.02;
        world.conditions.commandsLost = 0.01;
        for (int step = 0; step < 1_500; step++) {
            World.Host host = (random.nextBoolean() ? one : two).host();
            Chat node = new Chat(world, host);
            String thread = threads.get(random.nextInt(threads.size()));
            int act = random.nextInt(10);
            Futures.when(
                    act < 7
                            ? node.beginSending(anotherMember(thread), thread)
                            : node.begin(
                                    anotherMember(thread), (act < 9 ? "PUT" : "DELETE") + Chat.MEMBER, "", "u", thread),
                    done -> {},
                    lost -> {});
            world.pass(ofMillis(random.nextInt(8)));
        }
        world.conditions.answersLost = world.conditions.commandsRepeated = world.conditions.commandsLost = 0;
        world.pass(ofSeconds(10));
        // A send whose commit got no response leaves the index behind until the sender repeats it, so read the inbox
        // once to repair those.
        two.inbox("u", 1_000);
        world.pass(ofSeconds(1));

        ThreadStore store = world.durable.threads();
        List<String> truth = threads.stream()
                .filter(thread -> info(thread).members().containsKey(new UserId("u")))
                .map(thread -> new InboxKey(
                        store.head(new ThreadId(thread)).join().orElseThrow().at(), thread))
                .sorted()
                .map(InboxKey::thread)
                .toList();
        assertThat(truth).hasSizeBetween(ThreadLists.FEW, threads.size() - 1);
        assertThat(Stream.of(7, 100, 1_000))
                .allSatisfy(size -> assertThat(two.inbox("u", size)).isEqualTo(truth));
        assertThat(two.total(Count.INBOX_SCANS)).isZero();
    }

    /** Opens threads with the user, each created by a different other user. */
    private List<String> open(int threads, int othersInEach) {
        List<String> made = new ArrayList<>();
        while (made.size() < threads) {
            made.addAll(world.await(Futures.all(Stream.generate(() -> one.beginOpening(Stream.concat(
                                    Stream.generate(() -> "other" + others++).limit(othersInEach), Stream.of("u"))
                            .toArray(String[]::new)))
                    .limit(10)
                    .toList())));
        }
        world.pass(ofSeconds(1));
        return made;
    }

    private String anotherMember(String thread) {
        return info(thread).creator().value();
    }

    private ThreadInfo info(String thread) {
        return world.durable.threads().info(new ThreadId(thread)).join().orElseThrow();
    }

    /** Returns the calls that any store applies during the action and just after it. */
    private List<String> calls(Runnable act) {
        return world.callsDuring(() -> {
            act.run();
            world.settle();
        });
    }
}

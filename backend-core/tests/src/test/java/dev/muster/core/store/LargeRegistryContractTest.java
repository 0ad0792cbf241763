package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.NodeTraits;
import dev.muster.core.fleet.Registry;
import dev.muster.core.model.NodeId;
import dev.muster.core.store.memory.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A node of a large fleet passes each answer to its next beat, and may be sent only what has changed. */
class LargeRegistryContractTest extends LiveContract {
    private final List<NodeId> others =
            IntStream.range(0, 12).mapToObj(i -> new NodeId("other-" + i, 1)).toList();
    private MemberList known = MemberList.empty(Instant.EPOCH);

    @BeforeEach
    void join() {
        others.forEach(other -> beatOf(other, LONG));
        beat();
        assertThat(beat().memberList().isLarge()).isTrue();
    }

    @Test
    void everyJoinSilenceAndEndReachesTheList() {
        beatOf(OTHER_NODE, LONG);
        beatOf(others.get(0), BRIEF);
        store.registry().leave(others.get(1)).join();
        store.registry().forget(whole().member(others.get(2)).orElseThrow()).join();

        await().untilAsserted(() -> {
            assertThat(beat().memberList().living()).hasSize(11).isEqualTo(whole().living());
            assertThat(known.suspects()).hasSize(2).containsExactlyInAnyOrderElementsOf(whole().suspects());
        });
        assertThat(known.has(OTHER_NODE, Capability.LARGE_FLEET)).isTrue();
        assertThat(known.datacentersInUse()).containsExactly("eu west");

        MemberList before = known;
        store.registry().forget(whole().member(others.get(1)).orElseThrow()).join();
        beatOf(others.get(0), LONG);
        assertThat(before.forgottenBy(beat().memberList())).map(Member::id).containsExactly(others.get(1));
        assertThat(known.suspects()).isEmpty();
    }

    @Test
    void noLastBeatIsLaterThanTheTrueOne() {
        MemberList exact = whole();

        assertThat(beat().memberList().members())
                .filteredOn(member -> !member.id().equals(NODE))
                .hasSize(12)
                .allSatisfy(member -> assertThat(member.lastBeat())
                        .isBeforeOrEqualTo(
                                exact.member(member.id()).orElseThrow().lastBeat()));
    }

    @Test
    void requestToDrainArrives() {
        store.registry().requestDrain(others.get(0)).join();
        assertThat(beat().drainRequested()).isFalse();
        store.registry().requestDrain(NODE).join();

        await().until(() -> beat().drainRequested());
    }

    @Test
    void emptiedStoreGivesAListThatOwesNothingToTheOldOne() {
        if (store instanceof MemoryStore memory) {
            memory.clear();
        } else {
            kind.emptied();
        }
        beatOf(OTHER_NODE, LONG);

        Registry.Beat answer = beat();
        assertThat(answer.wasListed()).isFalse();
        assertThat(answer.memberList().living()).containsExactly(NODE, OTHER_NODE);
    }

    private Registry.Beat beat() {
        Registry.Beat answer = store.registry()
                .beat(NODE, NodeTraits.in("eu west"), LONG, LONG, known)
                .join();
        known = answer.memberList();
        return answer;
    }

    private void beatOf(NodeId node, Duration fleetLease) {
        store.registry()
                .beat(node, NodeTraits.in("eu west"), fleetLease, LONG, MemberList.empty(Instant.EPOCH))
                .join();
    }

    private MemberList whole() {
        return store.registry().memberList().join();
    }
}

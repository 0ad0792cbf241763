package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.muster.core.fleet.LossMarker;
import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.NodeTraits;
import dev.muster.core.fleet.Registry;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.NodeId;
import dev.muster.core.store.memory.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryContractTest extends LiveContract {
    @Test
    void beatListsTheNodeWithItsReport() {
        assertThat(beat(NODE, LONG).wasListed()).isFalse();
        assertThat(beat(NODE, LONG).wasListed()).isTrue();
        assertThat(beat(OTHER_NODE, LONG).memberList().living()).containsExactly(NODE, OTHER_NODE);
        assertThat(store.registry().reports().join())
                .containsEntry(NODE, "report of one")
                .hasSize(2);
    }

    @Test
    void datacentersInUseAreThoseOfTheLivingNodes() {
        beat(NODE, LONG);
        assertThat(beat(OTHER_NODE, LONG).memberList().datacentersInUse()).hasSize(2);
        store.registry().leave(OTHER_NODE).join();
        assertThat(memberList().datacentersInUse()).containsExactly("eu west+one");
    }

    @Test
    void nodeThatIsSilentOrHasLeftStaysListedButNotAlive() {
        beat(NODE, BRIEF);
        beat(OTHER_NODE, LONG);
        store.registry().leave(OTHER_NODE).join();
        await().until(() -> memberList().living().isEmpty());
        assertThat(memberList().members())
                .extracting(Member::id, Member::left)
                .containsExactlyInAnyOrder(tuple(NODE, false), tuple(OTHER_NODE, true));
    }

    @Test
    void nodeWithAHeartbeatSinceItWasReadIsNotForgotten() {
        Member asRead = beat(NODE, LONG).memberList().member(NODE).orElseThrow();
        Member latest =
                beat(NODE, LONG.plusSeconds(1)).memberList().member(NODE).orElseThrow();
        assertThat(store.registry().forget(asRead).join()).isFalse();
        assertThat(store.registry().forget(latest).join()).isTrue();
        assertThat(memberList().members()).isEmpty();
        assertThat(store.registry().reports().join()).isEmpty();
    }

    @Test
    void forgottenNodeIsKeptApartUnlessItLeft() {
        Member silent = beat(NODE, LONG).memberList().member(NODE).orElseThrow();
        beat(OTHER_NODE, LONG);
        store.registry().leave(OTHER_NODE).join();
        memberList().members().forEach(member -> store.registry().forget(member).join());
        assertThat(store.registry().forgotten().join().members()).containsExactly(silent);
    }

    @Test
    void drainRequestIsInEveryLaterBeatOfThatNodeAlone() {
        beat(NODE, LONG);
        store.registry().requestDrain(NODE).join();
        store.registry().requestDrain(OTHER_NODE).join();
        assertThat(beat(NODE, LONG).drainRequested()).isTrue();
        assertThat(beat(NODE, LONG).drainRequested()).isTrue();
        assertThat(beat(OTHER_NODE, LONG).drainRequested()).isFalse();
    }

    @Test
    void jobHasOneHolderUntilItsTimeRunsOut() {
        assertThat(store.registry().claim("job", NODE, LONG).join()).isTrue();
        assertThat(store.registry().claim("job", OTHER_NODE, LONG).join()).isFalse();
        assertThat(store.registry().claim("job", NODE, BRIEF).join()).isTrue();
        await().until(() -> store.registry().claim("job", OTHER_NODE, LONG).join());
    }

    @Test
    void firstStampStays() {
        Deployment first = new Deployment("1", "first", 1);
        assertThat(store.stamp().read().join()).isEmpty();
        assertThat(store.stamp().writeIfAbsent(first).join()).isEqualTo(first);
        assertThat(store.stamp().writeIfAbsent(new Deployment("2", "second", 1)).join())
                .isEqualTo(first);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void markerNoticesAnEmptiedStoreOnce(boolean renew) {
        LossMarker marker = store.marker(NODE);
        assertThat(marker.intact(0, renew).join()).isTrue();
        assertThat(marker.intact(0, renew).join()).isTrue();
        if (store instanceof MemoryStore memory) {
            memory.clear();
        } else {
            kind.emptied();
        }
        assertThat(marker.intact(0, renew).join()).isFalse();
        assertThat(marker.intact(0, renew).join()).isTrue();
    }

    private Registry.Beat beat(NodeId node, Duration fleetLease) {
        Registry.Beat beat = store.registry()
                .beat(node, NodeTraits.in("eu west+" + node.name()), fleetLease, LONG, MemberList.empty(Instant.EPOCH))
                .join();
        store.registry().putReport(node, "report of " + node.name()).join();
        return beat;
    }

    private MemberList memberList() {
        return store.registry().memberList().join();
    }
}

package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.fleet.RosterId;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.model.Page;
import dev.muster.core.model.UserId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RosterStoreContractTest extends LiveContract {
    private static final RosterId ROSTER = RosterId.of(NODE);

    @Test
    void pagesAddUpToTheNodesOwnConnections() {
        RosterStore.Entries<RosterStore.ConnectedDevice> rosters =
                store.rosters().connections();
        List<RosterStore.ConnectedDevice> entries = IntStream.range(0, 300)
                .mapToObj(i -> new RosterStore.ConnectedDevice(USER, PHONE, i))
                .toList();
        rosters.add(ROSTER, entries).join();
        rosters.add(RosterId.of(OTHER_NODE), List.of(new RosterStore.ConnectedDevice(USER, LAPTOP, 1)))
                .join();
        rosters.remove(ROSTER, entries.subList(0, 2)).join();

        assertThat(all(cursor -> rosters.page(ROSTER, cursor, 40).join()))
                .isEqualTo(Set.copyOf(entries.subList(2, 300)));
        assertThat(entries.subList(1, 3))
                .map(entry -> rosters.contains(ROSTER, entry).join())
                .containsExactly(false, true);
    }

    @Test
    void watchesAreASet() {
        RosterStore.Entries<UserId> rosters = store.rosters().watches();
        rosters.add(ROSTER, List.of(USER, USER, new UserId("0"), new UserId("gone")))
                .join();
        rosters.remove(ROSTER, List.of(new UserId("gone"))).join();

        assertThat(all(cursor -> rosters.page(ROSTER, cursor, 1).join()))
                .containsExactlyInAnyOrder(USER, new UserId("0"));
    }

    @Test
    void eachSpareIsARosterOfItsOwn() {
        RosterStore.Entries<UserId> rosters = store.rosters().watches();
        RosterId.allOf(NODE)
                .forEach(roster -> rosters.add(roster, List.of(new UserId("on " + roster.copy())))
                        .join());

        assertThat(RosterId.allOf(NODE))
                .allSatisfy(roster -> assertThat(
                                all(cursor -> rosters.page(roster, cursor, 10).join()))
                        .containsExactly(new UserId("on " + roster.copy())));
    }

    static <T> Set<T> all(Function<String, Page<T>> pages) {
        Set<T> items = new HashSet<>();
        for (String cursor = Page.START; cursor != null; ) {
            Page<T> page = pages.apply(cursor);
            items.addAll(page.items());
            cursor = page.next();
        }
        return items;
    }
}

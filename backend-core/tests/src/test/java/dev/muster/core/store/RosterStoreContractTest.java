package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Page;
import dev.muster.core.model.UserId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RosterStoreContractTest extends LiveContract {
    @Test
    void pagesAddUpToTheNodesOwnConnections() {
        RosterStore rosters = store.rosters();
        List<RosterStore.ConnectedDevice> entries = IntStream.range(0, 300)
                .mapToObj(i -> new RosterStore.ConnectedDevice(USER, PHONE, i))
                .toList();
        Futures.each(entries, entry -> rosters.add(NODE, entry)).join();
        rosters.add(OTHER_NODE, new RosterStore.ConnectedDevice(USER, LAPTOP, 1))
                .join();
        rosters.remove(NODE, entries.get(0)).join();
        assertThat(all(cursor -> rosters.connections(NODE, cursor, 40).join()))
                .isEqualTo(Set.copyOf(entries.subList(1, 300)));
    }

    @Test
    void watchesAreASet() {
        RosterStore rosters = store.rosters();
        Stream.of(USER, USER, new UserId("0"), new UserId("gone"))
                .forEach(user -> rosters.addWatch(NODE, user).join());
        rosters.removeWatch(NODE, new UserId("gone")).join();
        assertThat(all(cursor -> rosters.watches(NODE, cursor, 1).join()))
                .containsExactlyInAnyOrder(USER, new UserId("0"));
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

package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.UserId;
import dev.muster.core.people.Friendship;
import dev.muster.core.people.Profile;
import dev.muster.core.people.ProfilePatch;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DirectoryContractTest extends DurableContract {
    @Test
    void strangerHasAnEmptyProfileAndNoFriends() {
        assertThat(store.directory().profile(user).join()).isEqualTo(Profile.EMPTY);
        assertThat(store.directory().friends(user).join()).isEmpty();
    }

    @Test
    void patchTouchesOnlyItsFieldsAndEmptyTextRemovesOne() {
        store.directory()
                .patch(user, new ProfilePatch("名前", "a.png", true, null))
                .join();
        store.directory().patch(user, new ProfilePatch(null, "", null, true)).join();
        assertThat(store.directory().profile(user).join()).isEqualTo(new Profile("名前", null, true, true, null));
    }

    @Test
    void statusIsKeptUntilItIsRemovedOrTheProfileErased() {
        UserId other = newUser();
        store.directory()
                .patch(user, new ProfilePatch(null, null, null, null, "At lunch 🙂"))
                .join();
        store.directory().patch(user, new ProfilePatch("Ada", null, null, null)).join();
        assertThat(store.directory().profiles(List.of(other, user, other)).join())
                .extracting(Profile::status)
                .containsExactly(null, "At lunch 🙂", null);

        store.directory()
                .patch(user, new ProfilePatch(null, null, null, null, ""))
                .join();
        assertThat(store.directory().profile(user).join().status()).isNull();

        store.directory()
                .patch(user, new ProfilePatch(null, null, null, null, "Back"))
                .join();
        store.rows(UserTable.PROFILES).erase().apply(user).join();
        assertThat(store.directory().profile(user).join()).isEqualTo(Profile.EMPTY);
    }

    @Test
    void friendshipIsMutualFromBeginningToEnd() {
        UserId friend = newUser();
        store.directory()
                .befriend(List.of(new Friendship(user, friend), new Friendship(friend, user)))
                .join();
        assertThat(store.directory().friends(friend).join()).containsExactly(user);
        store.directory().unfriend(new Friendship(friend, user)).join();
        assertThat(store.directory().friends(user).join()).isEmpty();
        assertThat(store.directory().friends(friend).join()).isEmpty();
    }

    /** Cassandra's pages hold 5,000 rows. */
    @Test
    void friendsBeyondOnePageAreAllRead() {
        store.directory()
                .befriend(IntStream.range(0, 5_001)
                        .mapToObj(i -> new Friendship(user, new UserId("friend-" + i)))
                        .toList())
                .join();
        assertThat(store.directory().friends(user).join()).hasSize(5_001);
    }
}

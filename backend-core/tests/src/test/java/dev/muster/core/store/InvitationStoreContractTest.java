package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.threads.InvitationStore;
import java.util.List;
import org.junit.jupiter.api.Test;

class InvitationStoreContractTest extends DurableContract {
    @Test
    void countIsReplacedOnlyByWhoeverHasReadTheLatest() {
        InvitationStore invitations = store.invitations();
        InvitationStore.DailyCount first = new InvitationStore.DailyCount(7, 1, "a");
        InvitationStore.DailyCount second = new InvitationStore.DailyCount(8, 1, "b");

        assertThat(List.of(
                        invitations.replaceCount(user, first, second).join(),
                        invitations.replaceCount(user, null, first).join(),
                        invitations.replaceCount(user, null, second).join(),
                        invitations.replaceCount(user, first, second).join(),
                        invitations.replaceCount(user, first, first).join()))
                .containsExactly(false, true, false, true, false);
        assertThat(invitations.countOf(user).join()).contains(second);

        invitations.userData().erase().apply(user).join();
        assertThat(invitations.countOf(user).join()).isEmpty();
    }
}

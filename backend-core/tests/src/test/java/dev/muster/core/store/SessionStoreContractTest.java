package dev.muster.core.store;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.SessionEnd;
import dev.muster.core.model.ThreadId;
import dev.muster.core.presence.PastSession;
import dev.muster.core.presence.SessionStore;
import dev.muster.core.threads.NotificationStore;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SessionStoreContractTest extends DurableContract {
    private final Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    private final Instant start = now.minus(ofHours(1));

    @Test
    void readGivesTheSessionsThatTouchTheRangeNewestFirst() {
        PastSession whole = session("laptop", 0, 50, SessionEnd.CLOSED, "web/1'; é");
        PastSession early = session("phone", 1, 10, SessionEnd.BROKEN, null);
        PastSession late = session("phone", 30, 40, SessionEnd.EXPIRED, null);
        Stream.of(late, whole, early, late).forEach(this::add);

        assertThat(read(0, 60, 9)).containsExactly(late, early, whole);
        assertThat(read(10, 30, 9)).containsExactly(late, early, whole);
        assertThat(read(11, 29, 9)).containsExactly(whole);
        assertThat(read(0, 60, 2)).containsExactly(late, early);
        assertThat(read(51, 60, 9)).isEmpty();
    }

    @Test
    void estimateNeverReplacesWhatTheNodeWrote() {
        PastSession first = session("phone", 0, 5, SessionEnd.CLOSED, null);
        PastSession second = session("phone", 10, 15, SessionEnd.BROKEN, "ios/1");
        Stream.of(
                        first,
                        session("phone", 0, 9, SessionEnd.REAPED, "x"),
                        session("phone", 10, 19, SessionEnd.REPAIRED, null),
                        second)
                .forEach(this::add);

        assertThat(read(0, 60, 9)).containsExactly(second, first);
    }

    @Test
    void sessionsExpireAndAreErased() {
        add(session("phone", 0, 5, SessionEnd.CLOSED, null));
        SessionStore sessions = store.sessions();
        assertThat(sessions.read(user, start, now, 9, now.plus(ofDays(1))).join())
                .isEmpty();

        sessions.expire(now).join();
        assertThat(sessions.userData().count().apply(user).join()).isOne();
        sessions.userData().erase().apply(user).join();
        assertThat(read(0, 60, 9)).isEmpty();
    }

    @Test
    void horizonNeverMovesBack() {
        Stream.of(start, now, start)
                .forEach(time -> store.sessions().raiseHorizon(time).join());

        assertThat(store.sessions().horizon().join()).contains(now);
    }

    @Test
    void latestOutcomeOfTheWebhookIsKeptUntilItExpiresOrIsErased() {
        NotificationStore outcomes = store.notifications();
        ThreadId thread = new ThreadId("t");
        NotificationStore.Attempt failing = new NotificationStore.Attempt(NotificationStore.Outcome.RETRYING, 1, start);
        NotificationStore.Attempt taken = new NotificationStore.Attempt(NotificationStore.Outcome.TAKEN, 3, now);
        Stream.of(failing, taken, failing)
                .forEach(attempt -> outcomes.put(user, thread, 7, attempt, now.plus(ofDays(1)))
                        .join());
        outcomes.expire(now).join();

        assertThat(outcomes.get(user, thread, 7, now).join()).contains(taken);
        assertThat(outcomes.get(user, thread, 8, now).join()).isEmpty();
        assertThat(outcomes.get(user, thread, 7, now.plus(ofDays(1))).join()).isEmpty();
        outcomes.userData().erase().apply(user).join();
        assertThat(outcomes.get(user, thread, 7, now).join()).isEmpty();
    }

    private PastSession session(String device, int from, int to, SessionEnd cause, String client) {
        return new PastSession(
                new DeviceId(device), Clock.micros(minute(from)) + 321, minute(to), cause, "one", client);
    }

    private void add(PastSession session) {
        store.sessions().add(user, session, now.plus(ofDays(1)), now).join();
    }

    private List<PastSession> read(int from, int to, int limit) {
        return store.sessions().read(user, minute(from), minute(to), limit, now).join();
    }

    private Instant minute(int number) {
        return start.plus(ofMinutes(number));
    }
}

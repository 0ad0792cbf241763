package dev.muster.console.screen.users;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import dev.muster.console.data.ChosenRange;
import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.ops.UserMoment;
import dev.muster.core.ops.UserQueries;
import dev.muster.core.ops.UserSessions;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A user's sessions in the shared range of time, and the answer for one moment. */
final class SessionsViewModel {
    private static final Duration POLL_INTERVAL = ofSeconds(2);

    private final UserQueries queries;
    private final ChosenRange range;
    private final Feed<Shown> sessions;
    private final Feed<UserMoment> moment;
    private @Nullable UserId user;
    private @Nullable Instant asked;

    /** The sessions, with the range that they were read for. */
    record Shown(TimeRange range, UserSessions found) {}

    SessionsViewModel(SharedFeeds sharedFeeds) {
        queries = sharedFeeds.inspector().users();
        range = sharedFeeds.range();
        sessions = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
        moment = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
        range.choice().addListener((choice, before, latest) -> read());
    }

    List<Feed<?>> feeds() {
        return List.of(sessions, moment);
    }

    /** Null stops the polling of the sessions. */
    void follow(@Nullable UserId subject) {
        if (!Objects.equals(subject, user)) {
            user = subject;
            read();
        }
    }

    void forgetMoment() {
        asked = null;
        moment.clear();
    }

    /** Asks about a moment, and moves the range there if it lies outside. */
    void ask(Instant time) {
        UserId subject = user;
        if (subject == null) {
            throw Refusal.badInput("Look a user up first.");
        }
        asked = time;
        moment.setQuery(() -> queries.connectedAt(subject, time));
        TimeRange shown = range.resolve();
        if (!time.isAfter(range.now()) && (time.isBefore(shown.from()) || time.isAfter(shown.to()))) {
            Duration half = shown.length().dividedBy(2);
            range.narrow(new TimeRange(time.minus(half), time.plus(half)));
        }
    }

    Optional<Instant> asked() {
        return Optional.ofNullable(asked);
    }

    Optional<Shown> shown() {
        return sessions.value();
    }

    List<UserSessions.Session> newestFirst() {
        return shown().stream()
                .flatMap(shown -> shown.found().sessions().stream())
                .sorted(Comparator.comparing(UserSessions.Session::from).reversed())
                .toList();
    }

    Duration length(UserSessions.Session session) {
        Instant now = shown().map(shown -> shown.found().at()).orElseGet(range::now);
        return Duration.between(session.from(), requireNonNullElse(session.to(), now));
    }

    String whyNone() {
        return shown().map(shown -> shown.found().history().isZero()
                        ? "No session is kept."
                        : "No session is recorded in this range. Choose a longer one, or type a moment.")
                .orElseGet(() -> sessions.state().get().problem().orElse("Reading…"));
    }

    /** Returns what limits the picture, such as history being off. */
    Optional<Status> caveat() {
        return sessions.state()
                .get()
                .problem()
                .map(why -> new Status(Tone.WARNING, why))
                .or(() -> shown().map(Shown::found).map(SessionsViewModel::caveat));
    }

    private static Status caveat(UserSessions found) {
        if (found.history().isZero()) {
            return new Status(Tone.WARNING, "History is off. Set presence.history on the nodes, for example to 7d.");
        } else if (found.knownFrom() == null) {
            return new Status(
                    Tone.WARNING, "Partial: a node has presence.history off, or the live store is unreachable.");
        }
        return found.more()
                ? new Status(Tone.WARNING, "Partial: only the latest sessions are shown. Choose a shorter range.")
                : new Status(
                        Tone.NEUTRAL,
                        "Known since " + Formats.dateAndTime(found.knownFrom()) + ", and kept for "
                                + Formats.duration(found.history()));
    }

    /** Empty until a moment has been asked about. */
    Optional<Status> answer() {
        return asked().map(time -> moment.state()
                .get()
                .fresh()
                .map(found -> new Status(
                        found.connected() == null ? Tone.WARNING : found.connected() ? Tone.GOOD : Tone.NEUTRAL,
                        "At " + Formats.dateAndTime(time) + ": " + found.text()))
                .orElseGet(() -> Status.of(moment.state().get(), any -> Optional.empty())));
    }

    private void read() {
        UserId subject = user;
        if (subject == null) {
            sessions.clear();
        } else {
            sessions.setQuery(() -> {
                TimeRange wanted = range.resolve();
                return queries.sessions(subject, wanted.from(), wanted.to())
                        .thenApply(found -> new Shown(wanted, found));
            });
        }
    }
}

package dev.muster.console.screen.users;

import static java.time.Duration.ofSeconds;

import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.DetailList;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.DeliveryReport;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.UserThreads;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A user's latest threads, and what became of one message. Each thread costs a read, so they are polled only while shown. */
final class ThreadsViewModel {
    private static final Duration POLL_INTERVAL = ofSeconds(3);

    private final Inspector inspector;
    private final Feed<UserThreads> threads;
    private final Feed<DeliveryReport> delivery;
    private @Nullable UserId user;
    private boolean asked;

    ThreadsViewModel(SharedFeeds sharedFeeds) {
        inspector = sharedFeeds.inspector();
        threads = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
        delivery = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
    }

    List<Feed<?>> feeds() {
        return List.of(threads, delivery);
    }

    /** Null stops the polling of the threads. */
    void follow(@Nullable UserId subject) {
        if (Objects.equals(subject, user)) {
            return;
        }
        user = subject;
        if (subject == null) {
            threads.clear();
        } else {
            threads.setQuery(() -> inspector.threads(subject));
        }
    }

    void forgetMessage() {
        asked = false;
        delivery.clear();
    }

    /** A blank number stands for the thread's last message. */
    void explain(String thread, String number) {
        UserId subject = user;
        if (subject == null || thread.isBlank()) {
            throw Refusal.badInput("Select one of a user's threads, or paste its id.");
        } else if (!number.strip().matches("\\d{0,18}")) {
            throw Refusal.badInput("A message's number is a whole number, from 1.");
        }
        ThreadId id = new ThreadId(thread.strip());
        Long seq = number.isBlank() ? null : Long.valueOf(number.strip());
        asked = true;
        delivery.setQuery(() -> inspector.users().delivery(subject, id, seq));
    }

    boolean hasAsked() {
        return asked;
    }

    List<UserThreads.ThreadSummary> threads() {
        return threads.state().get().fresh().map(UserThreads::threads).orElse(List.of());
    }

    String whyNone() {
        return threads.state()
                .get()
                .problem()
                .orElse(threads.value().isPresent() ? "This user is in no thread." : "Reading…");
    }

    Optional<DeliveryReport> report() {
        return delivery.state().get().fresh();
    }

    Status conclusion() {
        return report().map(found -> new Status(tone(found.outcome()), found.text()))
                .or(() -> delivery.state().get().problem().map(why -> new Status(Tone.WARNING, why)))
                .orElse(
                        asked
                                ? new Status(Tone.BUSY, "Reading…")
                                : new Status(
                                        Tone.NEUTRAL,
                                        "Select a thread, or paste its id. A message's text is never shown."));
    }

    List<DetailList.Detail> facts() {
        return report().map(found -> List.of(
                        new DetailList.Detail(
                                "Message",
                                Formats.count(found.seq()) + " of " + Formats.count(found.lastSeq()) + ", sent at "
                                        + Formats.dateAndTime(found.sentAt())
                                        + (found.from() == null ? "" : " by " + found.from())),
                        new DetailList.Detail(
                                "Read up to",
                                found.readSeq() == null ? "Not a member" : Formats.count(found.readSeq())),
                        new DetailList.Detail("At that time", found.moment().text()),
                        new DetailList.Detail(
                                "Now",
                                either(
                                                found.muted(),
                                                "Has muted the thread",
                                                "Has not muted the thread",
                                                "Not a member")
                                        + ". "
                                        + either(
                                                found.blocked(),
                                                "Blocks the sender",
                                                "Does not block the sender",
                                                "The sender is not known")
                                        + "."),
                        new DetailList.Detail(
                                "Webhook",
                                found.webhook().text()
                                        + (found.webhook().at() == null
                                                ? ""
                                                : " At "
                                                        + Formats.time(
                                                                found.webhook().at()) + "."))))
                .orElse(List.of());
    }

    /** Returns the lines for a ticket, if a message has been explained. */
    Stream<String> summary() {
        return report().stream()
                .flatMap(found -> Stream.concat(
                        Stream.of("Thread " + found.thread() + ": " + found.text()),
                        facts().stream().map(fact -> fact.name() + ": " + fact.value())));
    }

    private static String either(@Nullable Boolean fact, String yes, String no, String unknown) {
        return fact == null ? unknown : fact ? yes : no;
    }

    private static Tone tone(DeliveryReport.Outcome outcome) {
        return switch (outcome) {
            case OWN, READ -> Tone.GOOD;
            case CONNECTED, BEFORE_JOINING, UNKNOWN -> Tone.NEUTRAL;
            case OFFLINE, NOT_A_MEMBER -> Tone.WARNING;
        };
    }
}

package dev.muster.console.screen.users;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;

import dev.muster.console.live.Feed;
import dev.muster.console.live.Live;
import dev.muster.console.live.Reading;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Facts.Fact;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.LeasePage;
import dev.muster.core.ops.LeaseQuery;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.SeenBy;
import dev.muster.core.ops.UserReport;
import dev.muster.core.ops.UserThreads;
import dev.muster.core.ops.Verdict;
import dev.muster.core.repair.Finding;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The report on one user, read again every second. It holds no coordinates. */
final class UsersViewModel {
    private static final int SUGGESTIONS = 6;
    private static final Duration THREADS_EVERY = Duration.ofSeconds(3);

    private final Live live;
    private final Feed<UserReport> report;
    private final Feed<LeasePage> connected;
    private final Feed<SeenBy> seenBy;
    private final Feed<UserThreads> threads;
    private final Trace trace = new Trace();
    private @Nullable UserId user;

    UsersViewModel(Live live) {
        this.live = live;
        report = new Feed<>(live.loop());
        connected = new Feed<>(live.loop());
        seenBy = new Feed<>(live.loop());
        threads = new Feed<>(live.loop(), THREADS_EVERY);
        report.reading().addListener((reading, before, latest) -> latest.fresh().ifPresent(trace::add));
        connected.follow(() -> user == null
                ? live.inspector().leases(new LeaseQuery(null, null, false, null, SUGGESTIONS))
                : completedFuture(new LeasePage(List.of(), 0, null)));
    }

    List<Feed<?>> feeds() {
        return List.of(report, connected, seenBy, threads);
    }

    /** Each thread costs a read of the durable store, so they are read only while they are on show. */
    void showThreads(boolean shown) {
        threads.clear();
        if (shown) {
            threads.follow(() ->
                    live.inspector().threads(report().map(UserReport::user).orElse(requireNonNull(user))));
        }
    }

    Reading<UserThreads> threads() {
        return threads.reading().get();
    }

    void seeAs(String typed) {
        UserId subject = shown().user();
        UserId viewer = new UserId(typed);
        seenBy.follow(() -> live.inspector().seenBy(subject, viewer));
    }

    Reading<SeenBy> seenBy() {
        return seenBy.reading().get();
    }

    List<Trace.Line> trace() {
        return trace.newestFirst();
    }

    /** An id may begin or end with a space, so it is taken as typed; but a pasted one that nobody has is tried without. */
    void lookUp(String typed) {
        UserId exact = new UserId(typed);
        user = exact;
        trace.clear();
        seenBy.clear();
        report.follow(() -> live.inspector()
                .user(exact)
                .thenCompose(found -> found.verdict().kind() == Verdict.Kind.NEVER_SEEN
                                && !typed.isBlank()
                                && !typed.equals(typed.strip())
                        ? live.inspector().user(new UserId(typed.strip()))
                        : completedFuture(found)));
    }

    boolean hasUser() {
        return user != null;
    }

    Optional<UserReport> report() {
        return report.value();
    }

    List<UserId> suggestions() {
        return connected.value().stream()
                .flatMap(page -> page.rows().stream())
                .map(LeasePage.Row::user)
                .distinct()
                .limit(SUGGESTIONS)
                .toList();
    }

    Status verdict() {
        return report().map(found -> new Status(tone(found.verdict().kind()), sentence(found)))
                .orElseGet(this::freshness);
    }

    String kind() {
        return report().map(found -> found.verdict().kind().word()).orElse(Words.UNKNOWN);
    }

    List<Fact> state() {
        return List.of(
                fact(
                        "Stored",
                        found -> found.stored() == null && found.recomputed() != null
                                ? "No record"
                                : Words.of(found.stored())),
                fact("By its leases", found -> Words.of(found.recomputed())),
                fact("Revision", found -> found.recomputed() == null ? Words.UNKNOWN : Long.toString(found.revision())),
                fact("Last seen", found -> Words.dateAndTime(found.lastSeen())),
                fact("Watched from", found -> listed(found, found.watchedFrom(), "No node")),
                fact(
                        "Findings",
                        found -> listed(
                                found,
                                found.findings().stream().map(Finding::word).toList(),
                                "None")));
    }

    List<Fact> privacy() {
        Optional<UserReport.Privacy> privacy = report().map(UserReport::privacy);
        Optional<UserReport.SharingSummary> shares = report().map(UserReport::sharing);
        return List.of(
                fact("Name", privacy.map(known -> requireNonNullElse(known.name(), "Not set"))),
                fact("Friends", privacy.map(known -> Words.count(known.friends()))),
                fact(
                        "Others see",
                        privacy.map(known -> known.invisible()
                                ? "Offline: invisible"
                                : known.hideLastSeen() ? "State, but no last seen" : "State and last seen")),
                fact(
                        "Sharing",
                        shares.map(known -> known.enabled()
                                ? "On, " + known.precision() + ", with " + Words.count(known.overrides(), "override")
                                : "Off")),
                fact("Shares until", shares.map(known -> Words.dateAndTime(known.until()))),
                fact("Last position", shares.map(known -> Words.dateAndTime(known.positionAt()))));
    }

    /** For a ticket. */
    String summary() {
        UserReport found = shown();
        return Stream.of(
                        Stream.of("User " + found.user() + " at " + Words.dateAndTime(found.at()), sentence(found)),
                        state().stream().map(fact -> fact.name() + ": " + fact.value()),
                        found.devices().stream()
                                .map(device -> "Device " + device.device() + ": "
                                        + device.state().word() + ", lease left " + Words.countdown(device.leaseMs())))
                .flatMap(lines -> lines)
                .collect(joining("\n"));
    }

    CompletableFuture<String> repair(Operator operator) {
        UserReport before = shown();
        return operator.repair(before.user())
                .thenApply(after -> (before.findings().isEmpty() ? "There was nothing to repair. " : "")
                        + after.verdict().text());
    }

    Status freshness() {
        return user == null
                ? Status.of(connected.reading().get(), page -> Optional.empty())
                : Status.of(
                        report.reading().get(),
                        found -> Optional.ofNullable(
                                found.recomputed() == null
                                        ? "the live store does not answer"
                                        : found.privacy() == null ? "without the durable store" : null));
    }

    UserReport shown() {
        return report().orElseThrow(() -> Refusal.badInput("Look a user up first."));
    }

    private Fact fact(String name, Function<UserReport, String> value) {
        return fact(name, report().map(value));
    }

    private static Fact fact(String name, Optional<String> value) {
        return new Fact(name, value.orElse(Words.UNKNOWN));
    }

    private static String sentence(UserReport found) {
        return found.verdict().text()
                + (found.next() == null ? "" : " " + found.next().text());
    }

    private static String listed(UserReport found, List<String> names, String none) {
        return found.recomputed() == null ? Words.UNKNOWN : names.isEmpty() ? none : String.join(", ", names);
    }

    private static Tone tone(Verdict.Kind kind) {
        return switch (kind) {
            case LIVE -> Tone.GOOD;
            case OFFLINE, NEVER_SEEN -> Tone.QUIET;
            case ORPHAN, UNSAVED, STALE_WATCHER -> Tone.WARNING;
            case UNREACHABLE, GHOST, HIDDEN, DEAD_ROUTE, IMMORTAL -> Tone.TROUBLE;
        };
    }
}

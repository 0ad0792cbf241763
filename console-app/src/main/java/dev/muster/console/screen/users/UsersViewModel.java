package dev.muster.console.screen.users;

import static java.time.Duration.ofDays;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;

import dev.muster.console.data.Feed;
import dev.muster.console.data.FeedState;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.DetailList.Detail;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.LeasePage;
import dev.muster.core.ops.LeaseQuery;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.SeenBy;
import dev.muster.core.ops.UserReport;
import dev.muster.core.ops.Verdict;
import dev.muster.core.repair.Finding;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The report on one user, read again every second. It holds no coordinates. */
final class UsersViewModel {
    /** A room, and those of the user's devices that are in it. */
    record RoomRow(RoomName room, String devices) {}

    private static final int SUGGESTIONS = 6;
    private static final Pattern UTC_TIME =
            Pattern.compile("(?<= at | since )(?:(\\d{4}-\\d\\d-\\d\\d) )?((?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d) UTC");

    private final SharedFeeds sharedFeeds;
    private final Feed<UserReport> report;
    private final Feed<LeasePage> connected;
    private final Feed<SeenBy> seenBy;

    private final UserTrace trace = new UserTrace();
    private @Nullable UserId user;

    UsersViewModel(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        report = new Feed<>(sharedFeeds.loop());
        connected = new Feed<>(sharedFeeds.loop());
        seenBy = new Feed<>(sharedFeeds.loop());

        report.state().addListener((state, before, latest) -> latest.fresh().ifPresent(trace::add));
        connected.setQuery(() -> user == null
                ? sharedFeeds.inspector().leases(new LeaseQuery(null, null, false, SUGGESTIONS, null))
                : completedFuture(new LeasePage(List.of(), 0, null)));
    }

    List<Feed<?>> feeds() {
        return List.of(report, connected, seenBy);
    }

    void seeAs(String typed) {
        UserId subject = requireReport().user();
        UserId viewer = new UserId(typed);
        seenBy.setQuery(() -> sharedFeeds.inspector().seenBy(subject, viewer));
    }

    FeedState<SeenBy> seenBy() {
        return seenBy.state().get();
    }

    static String presence(SeenBy seen) {
        return "Shows as " + seen.state()
                + (seen.lastSeen() == null ? "" : ", last seen " + Formats.dateAndTime(seen.lastSeen())) + ". "
                + seen.presenceReason();
    }

    static String nearby(SeenBy seen) {
        return (seen.nearby() ? "Nearby. " : "Not nearby. ") + seen.nearbyReason();
    }

    List<UserTrace.TraceRow> trace() {
        return trace.newestFirst();
    }

    /**
     * Looks up the id exactly as typed, because an id may begin or end with a space. If there is no such user, it tries
     * again without those spaces, which pasting often adds.
     */
    void lookUp(String typed) {
        UserId exact = new UserId(typed);
        user = exact;
        trace.clear();
        seenBy.clear();
        report.setQuery(() -> sharedFeeds
                .inspector()
                .user(exact)
                .thenCompose(found -> found.verdict().kind() == Verdict.Kind.NEVER_SEEN
                                && !typed.isBlank()
                                && !typed.equals(typed.strip())
                        ? sharedFeeds.inspector().user(new UserId(typed.strip()))
                        : completedFuture(found)));
    }

    /** Returns the user whom the page is about, who is the target of every action on it. */
    Optional<UserId> subject() {
        return report().map(UserReport::user).or(() -> Optional.ofNullable(user));
    }

    boolean isNeverSeen() {
        return report().filter(found -> found.verdict().kind() == Verdict.Kind.NEVER_SEEN)
                .isPresent();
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
        return report().map(found -> new Status(tone(found), sentence(found))).orElseGet(this::freshness);
    }

    String kind() {
        return report().map(found -> found.verdict().kind().word()).orElse(Formats.UNKNOWN);
    }

    List<Detail> account() {
        return List.of(
                detail(
                        "Stored",
                        found -> found.stored() == null && found.recomputed() != null
                                ? "No record"
                                : Formats.label(found.stored())),
                detail("By its leases", found -> Formats.label(found.recomputed())),
                detail(
                        "Revision",
                        found -> found.recomputed() == null ? Formats.UNKNOWN : Long.toString(found.revision())),
                detail("Last seen", found -> Formats.dateAndTime(found.lastSeen())),
                detail("Watched from", found -> listed(found, found.watchedFrom(), "No node")),
                detail(
                        "Findings",
                        found -> listed(
                                found,
                                Stream.concat(
                                                found.findings().stream(),
                                                Stream.ofNullable(found.eventUnsent())
                                                        .map(unsent -> Finding.UNSENT))
                                        .map(Finding::word)
                                        .toList(),
                                "None")));
    }

    List<RoomRow> rooms() {
        Map<RoomName, String> devices = new TreeMap<>();
        report().stream()
                .flatMap(found -> found.devices().stream())
                .forEach(device -> Stream.ofNullable(device.rooms())
                        .flatMap(List::stream)
                        .forEach(room ->
                                devices.merge(room, device.device().value(), (some, other) -> some + ", " + other)));
        return devices.entrySet().stream()
                .map(room -> new RoomRow(room.getKey(), room.getValue()))
                .toList();
    }

    List<Detail> privacy() {
        Optional<UserReport.Privacy> privacy = report().map(UserReport::privacy);
        Optional<UserReport.SharingSummary> shares = report().map(UserReport::sharing);
        return List.of(
                detail("Name", privacy.map(known -> requireNonNullElse(known.name(), "Not set"))),
                detail("Friends", privacy.map(known -> Formats.count(known.friends()))),
                detail(
                        "Others see",
                        privacy.map(known -> known.invisible()
                                ? "Offline: invisible"
                                : known.hideLastSeen() ? "State, but no last seen" : "State and last seen")),
                detail(
                        "Sharing",
                        shares.map(known -> known.enabled()
                                ? "On, " + known.precision() + ", with " + Formats.count(known.overrides(), "override")
                                : "Off")),
                detail("Shares until", shares.map(known -> Formats.dateAndTime(known.until()))),
                detail("Last position", shares.map(known -> Formats.dateAndTime(known.positionAt()))));
    }

    /** Returns the report as plain text, to paste into a support ticket. */
    String summary() {
        UserReport found = requireReport();
        return Stream.of(
                        Stream.of("User " + found.user() + " at " + Formats.dateAndTime(found.at()), sentence(found)),
                        account().stream().map(detail -> detail.name() + ": " + detail.value()),
                        found.devices().stream()
                                .map(device -> "Device " + device.device() + ": "
                                        + device.state().word() + ", lease left "
                                        + Formats.countdown(device.leaseMs())),
                        rooms().stream().map(row -> "In the room " + row.room() + " on " + row.devices()),
                        Stream.of(seenBy().fresh()
                                .map(seen -> "As seen by " + seen.viewer() + ": " + presence(seen) + " " + nearby(seen))
                                .orElse("As seen by: " + seenBy().problem().orElse("nobody was named."))))
                .flatMap(lines -> lines)
                .collect(joining("\n"));
    }

    static CompletableFuture<String> repair(Operator operator, UserReport before) {
        return operator.repair(before.user())
                .thenApply(after -> (before.findings().isEmpty() ? "There was nothing to repair. " : "")
                        + after.verdict().text());
    }

    Status freshness() {
        return user == null
                ? Status.of(connected.state().get(), page -> Optional.empty())
                : Status.of(
                        report.state().get(),
                        found -> Optional.ofNullable(
                                found.recomputed() == null
                                        ? "the live store does not answer"
                                        : found.privacy() == null ? "without the durable store" : null));
    }

    UserReport requireReport() {
        return report().orElseThrow(() -> Refusal.badInput("Look a user up first."));
    }

    private Detail detail(String name, Function<UserReport, String> value) {
        return detail(name, report().map(value));
    }

    private static Detail detail(String name, Optional<String> value) {
        return new Detail(name, value.orElse(Formats.UNKNOWN));
    }

    private static String sentence(UserReport found) {
        String text = found.verdict().text()
                + (found.next() == null ? "" : " " + found.next().text());
        return UTC_TIME.matcher(text).replaceAll(time -> inChosenZone(time.group(1), time.group(2), found.at()));
    }

    /** The engine leaves out the date only within 12 hours of the report. */
    private static String inChosenZone(@Nullable String date, String time, Instant near) {
        if (date != null) {
            return Formats.dateAndTime(
                    LocalDate.parse(date, DateTimeFormatter.ISO_LOCAL_DATE.withResolverStyle(ResolverStyle.LENIENT))
                            .atTime(LocalTime.parse(time))
                            .toInstant(ZoneOffset.UTC));
        }
        Instant sameDay =
                near.atZone(ZoneOffset.UTC).with(LocalTime.parse(time)).toInstant();
        return Formats.time(
                sameDay.plus(ofDays(Math.round(Duration.between(sameDay, near).toHours() / 24.0))));
    }

    private static String listed(UserReport found, List<String> names, String none) {
        return found.recomputed() == null ? Formats.UNKNOWN : names.isEmpty() ? none : String.join(", ", names);
    }

    private static Tone tone(UserReport found) {
        return switch (found.verdict().kind()) {
            case LIVE -> Tone.GOOD;
            case RIDER -> found.rider() != null && found.rider().online() ? Tone.GOOD : Tone.NEUTRAL;
            case OFFLINE, NEVER_SEEN, ERASED -> Tone.NEUTRAL;
            case ORPHAN, UNSAVED, STALE_WATCHER -> Tone.WARNING;
            case UNREACHABLE, GHOST, HIDDEN, DEAD_ROUTE, IMMORTAL -> Tone.ERROR;
        };
    }
}

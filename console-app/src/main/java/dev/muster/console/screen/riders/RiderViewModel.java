package dev.muster.console.screen.riders;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.RiderQueries;
import dev.muster.core.riders.DroppedReport;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One rider: how they are now, their last week, and the chosen day. Each is read apart, since an older node has only the week. */
final class RiderViewModel {
    private static final int DAYS = 7;
    private static final long SHORTEST_SCALE_SECONDS = 8 * 3600;

    /** {@code number} tells apart the reports of one request, which can be alike in all else. */
    record Dropped(int number, DroppedReport report) {}

    private final SharedFeeds sharedFeeds;
    private final RiderQueries queries;
    private final Feed<RiderQueries.RiderPage> page;
    private final Feed<RiderQueries.Timesheet> week;
    private final Feed<RiderDay> day;
    private @Nullable UserId rider;
    private boolean shown;

    /** Null for today, which only the deployment knows. */
    private @Nullable LocalDate date;

    RiderViewModel(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        queries = sharedFeeds.inspector().riders();
        page = new Feed<>(sharedFeeds.loop(), RidersViewModel.POLL_INTERVAL);
        week = new Feed<>(sharedFeeds.loop(), RidersViewModel.POLL_INTERVAL);
        day = new Feed<>(sharedFeeds.loop(), RidersViewModel.POLL_INTERVAL);
    }

    List<Feed<?>> feeds() {
        return List.of(page, week, day);
    }

    void choose(UserId chosen) {
        rider = chosen;
        poll();
    }

    /** The rider is polled only while their page is shown. */
    void setShown(boolean latest) {
        shown = latest;
        poll();
    }

    /** Null stands for today. */
    void chooseDate(@Nullable LocalDate chosen) {
        date = chosen;
        UserId whose = rider;
        if (shown && whose != null) {
            // A ping that is saved between the two reads makes them differ, which one more try nearly always settles.
            day.setQuery(() -> readDay(whose, chosen)
                    .thenCompose(read -> read.addsUp() ? completedFuture(read) : readDay(whose, chosen)));
        }
    }

    void stepDate(int days) {
        chooseDate(date().orElseThrow(() -> Refusal.badInput("Choose a rider first."))
                .plusDays(days));
    }

    Optional<UserId> rider() {
        return Optional.ofNullable(rider);
    }

    Optional<LocalDate> date() {
        return Optional.ofNullable(date).or(() -> week.value().map(RiderQueries.Timesheet::to));
    }

    boolean isUnknownRider() {
        return week.value()
                .filter(sheet -> Boolean.FALSE.equals(sheet.everPinged()))
                .isPresent();
    }

    Optional<Status> status() {
        return page.value()
                .map(RiderQueries.RiderPage::status)
                .map(status -> new Status(
                        switch (status) {
                            case ONLINE -> page.state().get().fresh().isPresent() ? Tone.GOOD : Tone.NEUTRAL;
                            case BUSY -> Tone.BUSY;
                            case OFFLINE -> Tone.NEUTRAL;
                        },
                        RiderText.status(status)))
                .filter(any -> !isUnknownRider());
    }

    /** Returns the names and values that describe the rider now. */
    List<Map.Entry<String, String>> details() {
        Optional<RiderQueries.RiderPage> now = page.value();
        return List.of(
                detail("Tags", now.map(read -> read.tags().isEmpty() ? "None" : RiderText.tags(read.tags()))),
                detail("Last ping", now.map(read -> age(read.lastPingAt(), "None"))),
                detail("Position age", now.map(read -> age(read.positionAt(), "No position is known"))),
                detail(
                        "Accuracy",
                        now.filter(read -> read.positionAt() != null)
                                .map(read -> read.accuracy() == null
                                        ? "Not reported"
                                        : RiderText.accuracy(read.accuracy()))));
    }

    List<Dropped> dropped() {
        List<DroppedReport> all =
                page.value().map(RiderQueries.RiderPage::dropped).orElse(List.of());
        return IntStream.range(0, all.size())
                .mapToObj(i -> new Dropped(Collections.frequency(all.subList(0, i), all.get(i)), all.get(i)))
                .toList();
    }

    String whyNoneDropped() {
        return page.value().isPresent()
                ? "None lately. A phone app's report that changes nothing is listed here, with the reason."
                : whyUnread(page);
    }

    Optional<RiderDay> day() {
        return day.value().filter(any -> !isUnknownRider());
    }

    String whyNoShifts() {
        return day().isPresent()
                ? "No shift on this day. Choose another in the week, or type its date."
                : isUnknownRider() ? weekNote() : whyUnread(day);
    }

    List<RiderQueries.Day> days() {
        return week.value()
                .filter(sheet -> !isUnknownRider())
                .map(RiderQueries.Timesheet::days)
                .orElse(List.of());
    }

    /** Returns a day's bar length, as a fraction of an eight-hour day or of the longest day shown if that is longer. */
    double share(RiderQueries.Day of) {
        return (double) of.seconds()
                / days().stream().mapToLong(RiderQueries.Day::seconds).reduce(SHORTEST_SCALE_SECONDS, Math::max);
    }

    String weekNote() {
        if (isUnknownRider()) {
            return "No rider has pinged as " + rider + ". Ids are case-sensitive.";
        }
        return week.value()
                .map(sheet -> rider + ": "
                        + RiderText.activeTime(days().stream()
                                .mapToLong(RiderQueries.Day::seconds)
                                .sum()) + " in " + DAYS
                        + (sharedFeeds.range().simulatedUntil().isPresent() ? " simulated" : "")
                        + " days, with midnight in " + sheet.zone())
                .orElseGet(() -> whyUnread(week));
    }

    Status freshness() {
        return Status.of(
                week.state().get(),
                any -> page.state().get().problem().or(() -> day.state().get().problem()));
    }

    /** The week is read after today, because only the deployment knows its time zone, and so the date. */
    private void poll() {
        UserId whose = rider;
        if (!shown || whose == null) {
            feeds().forEach(Feed::clear);
            return;
        }
        page.setQuery(() -> queries.page(whose));
        week.setQuery(() -> queries.timesheet(whose, null, null)
                .thenCompose(today -> queries.timesheet(whose, today.to().minusDays(DAYS - 1), today.to())));
        chooseDate(date);
    }

    private CompletableFuture<RiderDay> readDay(UserId whose, @Nullable LocalDate on) {
        return queries.shifts(whose, on, on)
                .thenCompose(sheet -> queries.timesheet(whose, sheet.to(), sheet.to())
                        .thenApply(total -> new RiderDay(
                                whose,
                                sheet.to(),
                                sheet.zone(),
                                sheet.shifts(),
                                total.days().stream()
                                        .mapToLong(RiderQueries.Day::seconds)
                                        .sum())));
    }

    private String whyUnread(Feed<?> feed) {
        return rider == null ? "Type a rider's id above, or choose one under Online." : RiderText.whyUnread(feed);
    }

    private String age(@Nullable Instant time, String ifNone) {
        return time == null
                ? ifNone
                : Formats.duration(Duration.between(time, sharedFeeds.now())) + ", at " + Formats.dateAndTime(time);
    }

    private static Map.Entry<String, String> detail(String name, Optional<String> value) {
        return Map.entry(name, value.orElse(Formats.UNKNOWN));
    }
}

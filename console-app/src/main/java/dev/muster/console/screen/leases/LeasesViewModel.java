package dev.muster.console.screen.leases;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.core.model.Cause;
import dev.muster.core.model.State;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.LeasePage;
import dev.muster.core.ops.LeaseQuery;
import dev.muster.core.ops.LeaseStats;
import dev.muster.core.ops.NodeView;
import dev.muster.styles.Tone;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The fleet's lease statistics, and one page of devices. */
final class LeasesViewModel {
    private static final int PAGE_SIZE = 100;

    /** A group of causes for which leases begin or end, shown as one rate. */
    record Flow(String name, List<Cause> causes) {}

    static final List<Flow> FLOWS = List.of(
            new Flow("Taken", List.of(Cause.CONNECTED, Cause.RESTORED)),
            new Flow("Released", List.of(Cause.CLOSED, Cause.NODE_STOPPED)),
            new Flow("Expired", List.of(Cause.EXPIRED, Cause.GRACE_ENDED)));

    private final SharedFeeds sharedFeeds;
    private final Feed<LeaseSearch.Result> page;

    /** The cursor of each page after the first, up to the one that is showing. */
    private final Deque<String> cursors = new ArrayDeque<>();

    private LeaseQuery filter = new LeaseQuery(null, null, false, PAGE_SIZE, null);

    /** The text whose users are shown in place of the pages; empty for none. */
    private String sought = "";

    LeasesViewModel(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        page = new Feed<>(sharedFeeds.loop());
        updateQuery();
    }

    Feed<LeaseSearch.Result> page() {
        return page;
    }

    void filter(@Nullable String node, @Nullable State state, boolean expiring) {
        filter = new LeaseQuery(node, state, expiring, PAGE_SIZE, null);
        cursors.clear();
        updateQuery();
    }

    void search(String text) {
        if (!text.equals(sought)) {
            sought = text;
            updateQuery();
        }
    }

    boolean isSearching() {
        return !sought.isEmpty();
    }

    void nextPage() {
        page.value().map(LeaseSearch.Result::page).map(LeasePage::next).ifPresent(cursors::push);
        updateQuery();
    }

    void previousPage() {
        cursors.poll();
        updateQuery();
    }

    int pageNumber() {
        return cursors.size() + 1;
    }

    boolean hasNextPage() {
        return page.value().map(LeaseSearch.Result::page).map(LeasePage::next).isPresent();
    }

    List<LeasePage.Row> rows() {
        return page.value().map(LeaseSearch.Result::page).map(LeasePage::rows).orElse(List.of());
    }

    String whyNoRows() {
        if (page.value().isEmpty()) {
            return page.state().get().problem().orElse("Reading…");
        } else if (isSearching()) {
            return "No connected user was found by that id or name"
                    + (isFiltered() ? ", among those that pass the other filters." : ".")
                    + page.value()
                            .flatMap(LeaseSearch.Result::shortfall)
                            .map(why -> "\nPartial: " + why)
                            .orElse("");
        } else if (hasNextPage()) {
            return "No device on this page passes the filters. Turn to the next.";
        }
        return isFiltered()
                ? "No device passes these filters. Widen them to see more."
                : "No device is connected. One appears here as soon as it says hello.";
    }

    List<String> nodes() {
        return sharedFeeds.nodes().stream().map(NodeView::name).distinct().toList();
    }

    Optional<LeaseStats> stats() {
        return sharedFeeds.load().map(FleetView.Load::leases);
    }

    /** Returns the fraction of a device's lease that is left, from 0 to 1. */
    double shareLeft(LeasePage.Row row) {
        double left = requireNonNullElse(row.leaseMs(), 0L);
        return stats().map(stats -> left / stats.lease().toMillis()).orElse(0.0);
    }

    String rate(Flow flow) {
        return rate(flow.causes());
    }

    String causes(Flow flow) {
        return flow.causes().stream()
                .map(cause -> rate(List.of(cause)) + " "
                        + (cause == Cause.EXPIRED ? "fell silent" : cause.word().replace('-', ' ')))
                .collect(joining(" · "));
    }

    Status freshness() {
        Status ofPage = Status.of(page.state().get(), LeaseSearch.Result::shortfall);
        return ofPage.tone() == Tone.GOOD ? Status.ofFleet(sharedFeeds) : ofPage;
    }

    private String rate(List<Cause> causes) {
        return Formats.rate(stats().map(stats -> causes.stream()
                        .mapToDouble(cause -> stats.perSecond().getOrDefault(cause, 0.0))
                        .sum())
                .orElse(null));
    }

    private void updateQuery() {
        LeaseQuery query = new LeaseQuery(filter.node(), filter.state(), filter.expiring(), PAGE_SIZE, cursors.peek());
        String text = sought;
        page.setQuery(() -> text.isEmpty()
                ? sharedFeeds.inspector().leases(query).thenApply(rows -> new LeaseSearch.Result(rows, unread(rows)))
                : new LeaseSearch(sharedFeeds.inspector()).find(text, query));
    }

    private static Optional<String> unread(LeasePage rows) {
        return Optional.of(Formats.count(rows.unreadable(), "device") + " on a shard that does not answer")
                .filter(any -> rows.unreadable() > 0);
    }

    private boolean isFiltered() {
        return filter.node() != null || filter.state() != null || filter.expiring();
    }
}

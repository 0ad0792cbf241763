package dev.muster.console.screen.users;

import static java.time.Duration.ofSeconds;

import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.text.Formats;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.UserQueries;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One page of a user's friends at a time. Each costs a read of both stores, so they are polled only while shown. */
final class FriendsViewModel {
    private static final int PAGE = UserQueries.LONGEST_PAGE;
    private static final Duration POLL_INTERVAL = ofSeconds(5);

    private final UserQueries queries;
    private final Feed<UserQueries.Friends> page;

    /** The last friend of each earlier page, latest first. */
    private final Deque<UserId> earlier = new ArrayDeque<>();

    private @Nullable UserId user;
    private String idsHolding = "";

    FriendsViewModel(SharedFeeds sharedFeeds) {
        queries = sharedFeeds.inspector().users();
        page = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
    }

    Feed<?> feed() {
        return page;
    }

    /** Null stops the polling. */
    void follow(@Nullable UserId subject) {
        if (!Objects.equals(subject, user)) {
            user = subject;
            earlier.clear();
            idsHolding = "";
            read();
        }
    }

    /** A single page is filtered by its table, names included. Across pages only ids can be, since each name is a read. */
    void filter(String text) {
        if (isFiltered() || hasPrevious() || hasNext()) {
            idsHolding = text;
            earlier.clear();
            read();
        }
    }

    boolean isFiltered() {
        return !idsHolding.isEmpty();
    }

    List<UserQueries.Friend> friends() {
        return page.value().map(UserQueries.Friends::friends).orElse(List.of());
    }

    String whyNone() {
        return page.state()
                .get()
                .problem()
                .orElse(
                        page.value().isEmpty()
                                ? "Reading…"
                                : isFiltered() ? "No friend's id has that text." : "This user has no friends.");
    }

    String place() {
        int before = earlier.size() * PAGE;
        return page.value()
                .filter(found -> !found.friends().isEmpty())
                .map(found -> Formats.count(before + 1) + " to "
                        + Formats.count(before + found.friends().size()) + " of " + Formats.count(found.total())
                        + ". Select one to see how they see " + user + ".")
                .orElse("");
    }

    boolean hasPrevious() {
        return !earlier.isEmpty();
    }

    boolean hasNext() {
        return page.value().map(UserQueries.Friends::next).isPresent();
    }

    void previous() {
        if (earlier.poll() != null) {
            read();
        }
    }

    void next() {
        page.value().map(UserQueries.Friends::next).ifPresent(last -> {
            earlier.push(last);
            read();
        });
    }

    private void read() {
        UserId subject = user;
        UserId after = earlier.peek();
        String text = idsHolding;
        if (subject == null) {
            page.clear();
        } else {
            page.setQuery(() -> queries.friends(subject, text, after, PAGE));
        }
    }
}

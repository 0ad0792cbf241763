package dev.muster.console.screen;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.UserMatches;
import java.time.Duration;
import java.util.List;

/** The users who match what is being typed. It searches only once the typing pauses. */
public final class MatchFeed {
    private static final Duration PAUSE = ofMillis(120);
    private static final Duration POLL_INTERVAL = ofSeconds(5);

    private final SharedFeeds sharedFeeds;
    private final int limit;
    private final Feed<UserMatches> feed;
    private Loop.Timer pause = Loop.Timer.NONE;
    private String text = "";

    public MatchFeed(SharedFeeds sharedFeeds, int limit) {
        this.sharedFeeds = sharedFeeds;
        this.limit = limit;
        feed = new Feed<>(sharedFeeds.loop(), POLL_INTERVAL);
    }

    public Feed<UserMatches> feed() {
        return feed;
    }

    /** The matches of the earlier text go at once, so that none of them can be chosen by mistake. Blank text stops it. */
    public void searchFor(String typed) {
        if (typed.equals(text)) {
            return;
        }
        text = typed;
        pause.cancel();
        if (!typed.isBlank()) {
            pause = sharedFeeds
                    .loop()
                    .schedule(
                            PAUSE,
                            () -> feed.setQuery(
                                    () -> sharedFeeds.inspector().users().search(typed, limit)));
        }
        feed.clear();
    }

    public List<UserMatches.Match> matches() {
        return feed.value().map(UserMatches::matches).orElse(List.of());
    }

    /** Returns what the list of matches lacks, or empty text. */
    public String note() {
        return feed.state()
                .get()
                .problem()
                .or(() -> feed.value()
                        .map(found -> found.indexing()
                                ? "Earlier users are still being indexed, so some may be missing."
                                : found.more()
                                        ? "The first " + found.matches().size() + ". Type more to find others."
                                        : ""))
                .orElse("");
    }
}

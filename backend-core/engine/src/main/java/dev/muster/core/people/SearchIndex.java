package dev.muster.core.people;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.Page;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The durable store's index of users by the {@link SearchTerms} of their id and name. It is only a hint: whoever reads
 * it checks each hit against the profile. Every write is safe to repeat.
 */
public interface SearchIndex {
    String PLACE = "Search index";

    /** The cursor of a table's first page. */
    String START = "";

    record Hit(String term, UserId user) {}

    /** The tables from which a user can be known, in the order that a backfill walks them. */
    enum Source implements WireEnum {
        PROFILES("profiles"),
        RIDERS("riders"),
        LAST_SEEN("last_seen"),
        FRIENDS("friends");

        private final String table;

        Source(String table) {
            this.table = table;
        }

        public String table() {
            return table;
        }

        /** Null after the last. */
        @Nullable
        Source next() {
            return Stream.of(values())
                    .filter(other -> other.compareTo(this) > 0)
                    .findFirst()
                    .orElse(null);
        }

        /** From the word that a store keeps. */
        public static @Nullable Source named(@Nullable String word) {
            return word == null ? null : WireEnum.parse(Source.class, word).orElse(PROFILES);
        }
    }

    /**
     * How far the backfill has come.
     *
     * @param request the request that this walk answers
     * @param source the table that is being walked; null once the walk is over
     */
    record Progress(long request, @Nullable Source source, String cursor) {
        public static final Progress NONE = new Progress(0, Source.PROFILES, START);
    }

    /** {@code requested} is the latest request for a walk. The first walk needs none. */
    record Backfill(long requested, Progress progress) {
        public static final Backfill NOT_BEGUN = new Backfill(0, Progress.NONE);

        public boolean isDone() {
            return progress.source() == null && progress.request() == requested;
        }
    }

    CompletableFuture<Set<String>> termsOf(UserId user);

    CompletableFuture<Void> change(UserId user, Set<String> added, Set<String> removed);

    /** The first hits in the order of their terms. The prefix is not empty. */
    CompletableFuture<List<Hit>> startingWith(String prefix, int most);

    /** A page of the users who have a row in a table, in an order of the store's own. */
    CompletableFuture<Page<UserId>> usersIn(Source source, String cursor, int size);

    CompletableFuture<Backfill> backfill();

    /** Leaves the progress as it is. */
    CompletableFuture<Void> requestBackfill(long request);

    /** Leaves the request as it is. */
    CompletableFuture<Void> saveProgress(Progress progress);

    UserDataSite userData();
}

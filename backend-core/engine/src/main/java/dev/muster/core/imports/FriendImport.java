package dev.muster.core.imports;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Friendship;
import dev.muster.core.text.Hashes;
import dev.muster.core.text.Json;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * An edge list that has been checked whole, and can be imported. It keeps 64-bit hashes and no ids, and reads the file
 * again for each step, so its memory does not depend on how long the ids are. Its methods block.
 */
public final class FriendImport {
    private static final int AT_ONCE = 2_000;
    private static final int PAIRS_SHOWN = 10;
    private static final int PROBLEMS_SHOWN = 10;
    private static final int HEAP_BYTES_PER_FRIENDSHIP = 128;

    /** A deployment, as an import needs it. */
    public interface Target {
        CompletableFuture<Set<UserId>> friends(UserId user);

        /** Returns those that it left out, because they name a user who has been erased. */
        CompletableFuture<List<Friendship>> befriend(List<Friendship> friendships);
    }

    /**
     * The counts of distinct friendships and users in the file. A row is skipped if it pairs a user with themselves, or
     * names an erased user.
     */
    public record Result(long friendships, long users, long skipped) {}

    private final EdgeFile file;
    private final Layout layout;
    private final IdCheck idCheck;
    private final RowFilter filter;
    private final int maxFriends;
    private final Progress progress;
    private final LongSet pairs = new LongOpenHashSet();
    private final LongSet selfPairs = new LongOpenHashSet();
    private final Long2IntOpenHashMap friendsOf = new Long2IntOpenHashMap();
    private final List<EdgeFile.Row> firstRows = new ArrayList<>();

    /** Refuses a file that has any bad row, or that can be read in more than one way. */
    public FriendImport(Path path, LayoutHints hints, int maxFriends, Progress progress) {
        this.maxFriends = maxFriends;
        this.progress = progress;
        file = EdgeFile.open(path, hints.skippedLines());
        layout = Layout.of(file, hints);
        idCheck = new IdCheck(layout, hints);
        filter = new RowFilter(layout, hints.where());
        progress.note(layout.words());

        StatusColumns statuses = new StatusColumns(layout, filter.columns(), hints.allRows());
        LookAlikes lookAlikes = new LookAlikes();
        long leftOut = checkRows(statuses, lookAlikes);
        if (pairs.isEmpty() && selfPairs.isEmpty()) {
            throw Refusal.badInput(
                    leftOut == 0
                            ? path + " holds no friendships."
                            : "None of the " + leftOut + " rows matches --where.");
        }
        statuses.check();
        if (hints.header() == null && layout.header() == null) {
            checkFirstRow();
        }
        if (!hints.where().isEmpty()) {
            progress.note("Rows left out by --where: " + leftOut + ".");
        }
        lookAlikes.warning().ifPresent(progress::note);
    }

    /** What an import would store if nobody in the file had friends already, or had been erased. */
    public Result expected() {
        return new Result(pairs.size(), friendsOf.size(), selfPairs.size());
    }

    /** The file's first few friendships, each as its two ids. */
    public List<List<UserId>> firstPairs() {
        return firstRows.stream().map(idCheck::ids).toList();
    }

    /** Imports the file. It is safe to repeat, and a repeat finishes an import that a store's failure cut short. */
    public Result into(Target target) {
        checkRoom(target);
        LongSet unwritten = new LongOpenHashSet(pairs);
        List<Friendship> batch = new ArrayList<>();
        LongSet leftOut = new LongOpenHashSet();
        Runnable write = () -> {
            for (Friendship erased : Futures.join(target.befriend(List.copyOf(batch)))) {
                leftOut.add(hash(erased.one(), erased.other()));
                Stream.of(erased.one(), erased.other()).forEach(user -> friendsOf.addTo(hash(user), -1));
            }
            batch.clear();
        };
        read("Imported", row -> {
            List<UserId> ids = idCheck.ids(row);
            if (unwritten.remove(hash(ids.get(0), ids.get(1)))
                    && batch.add(new Friendship(ids.get(0), ids.get(1)))
                    && batch.size() == AT_ONCE) {
                write.run();
            }
            return true;
        });
        write.run();
        return new Result(
                (long) pairs.size() - leftOut.size(),
                friendsOf.values().intStream().filter(friends -> friends > 0).count(),
                (long) selfPairs.size() + leftOut.size());
    }

    /** Returns how many rows the filter left out. */
    private long checkRows(StatusColumns statuses, LookAlikes lookAlikes) {
        List<String> problems = new ArrayList<>();
        AtomicBoolean doubted = new AtomicBoolean();
        long leftOut = read("Checked", row -> {
            try {
                List<UserId> ids = idCheck.checked(row, layout.header() == null && pairs.isEmpty());
                idCheck.doubt(row).ifPresent(doubt -> {
                    doubted.set(true);
                    throw Refusal.badInput(doubt);
                });
                statuses.add(row);
                count(row, ids, lookAlikes);
            } catch (Refusal problem) {
                problems.add("Line " + row.line() + ": " + problem.getMessage());
                return problem.code() == Refusal.Code.BAD_INPUT && problems.size() < PROBLEMS_SHOWN;
            }
            return true;
        });
        if (!problems.isEmpty()) {
            throw Refusal.badInput("Nothing was imported.\n" + String.join("\n", problems)
                    + (problems.size() < PROBLEMS_SHOWN ? "" : "\nThere may be more.")
                    + (doubted.get() ? "\nIf these really are ids, --literal-ids takes them as they are." : ""));
        }
        return leftOut;
    }

    /** A header of unusual words reads as two users who know nobody else. That stands out if everyone else does. */
    private void checkFirstRow() {
        if (pairs.size() < 3 || layout.idShape() != Shape.TEXT) {
            return;
        }
        EdgeFile.Row first = firstRows.get(0);
        if (idCheck.ids(first).stream()
                .allMatch(
                        user -> friendsOf.get(hash(user)) == 1 && !user.value().matches(".*\\d\\d.*"))) {
            long othersWithOneFriend = friendsOf
                            .values()
                            .intStream()
                            .filter(friends -> friends == 1)
                            .count()
                    - 2;
            if (4 * othersWithOneFriend <= friendsOf.size() - 2) {
                throw Headers.ambiguous(first);
            }
            progress.note("Warning: line " + first.line() + " is read as a friendship, but neither of "
                    + Json.write(idCheck.ids(first)) + " appears again. If it is a header, give --header.");
        }
    }

    private void count(EdgeFile.Row row, List<UserId> ids, LookAlikes lookAlikes) {
        long pair = hash(ids.get(0), ids.get(1));
        if (ids.get(0).equals(ids.get(1))) {
            selfPairs.add(pair);
        } else if (pairs.add(pair)) {
            if (firstRows.size() < PAIRS_SHOWN) {
                firstRows.add(row);
            }
            for (UserId user : ids) {
                int had = friendsOf.addTo(hash(user), 1);
                if (had >= maxFriends) {
                    throw tooMany(user);
                } else if (had == 0) {
                    lookAlikes.add(user.value(), row.line(), friendsOf::containsKey);
                }
            }
        }
        if (pairs.size() > Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_FRIENDSHIP) {
            throw new Refusal(
                    Refusal.Code.TOO_LARGE,
                    "The file has more friendships than this heap can check. Give more with JAVA_OPTS=-Xmx4g, or split it.");
        }
    }

    /** The friends that each user has already count against the limit too. */
    private void checkRoom(Target target) {
        LongSet unchecked = new LongOpenHashSet(friendsOf.keySet());
        List<CompletableFuture<Void>> batch = new ArrayList<>();
        read("Compared with the store", row -> {
            for (UserId user : idCheck.ids(row)) {
                if (unchecked.remove(hash(user))) {
                    batch.add(target.friends(user).thenAccept(has -> {
                        if (friendsOf.get(hash(user))
                                        + has.stream()
                                                .filter(friend -> !pairs.contains(hash(user, friend)))
                                                .count()
                                > maxFriends) {
                            throw Refusal.badInput("Nothing was imported.\nLine " + row.line() + ": "
                                    + tooMany(user).getMessage());
                        }
                    }));
                }
            }
            if (batch.size() >= AT_ONCE) {
                Futures.join(Futures.every(batch));
                batch.clear();
            }
            return true;
        });
        Futures.join(Futures.every(batch));
    }

    /** Gives the reader each row that the filter takes. Returns how many it did not take. */
    private long read(String name, Predicate<EdgeFile.Row> reader) {
        AtomicLong rows = new AtomicLong();
        AtomicLong leftOut = new AtomicLong();
        try (Progress.Step step = progress.start(name, file.size())) {
            file.read(layout.separator(), bytes -> step.reached(rows.get(), bytes), row -> {
                rows.incrementAndGet();
                if (!layout.holdsData(row)) {
                    return true;
                } else if (filter.takes(row)) {
                    return reader.test(row);
                }
                leftOut.incrementAndGet();
                return true;
            });
        }
        return leftOut.get();
    }

    private Refusal tooMany(UserId user) {
        return new Refusal(
                Refusal.Code.LIMIT_EXCEEDED,
                Json.write(user) + " would have more than " + maxFriends + " friends (limits.friends).");
    }

    private static long hash(UserId user) {
        return Hashes.of(user.value());
    }

    private static long hash(UserId one, UserId other) {
        return Hashes.of(one.compareTo(other) < 0 ? one + "\t" + other : other + "\t" + one);
    }
}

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
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * An edge list that has been checked whole, and can be imported. It keeps 64-bit hashes and no ids, and reads the file
 * again for each step, so its memory does not depend on how long the ids are. Its methods block.
 */
public final class FriendImport {
    private static final int AT_ONCE = 2_000;
    private static final int PROGRESS_EVERY = 100_000;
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
    private final int maxFriends;
    private final Consumer<String> progress;
    private final LongSet pairs = new LongOpenHashSet();
    private final LongSet selfPairs = new LongOpenHashSet();
    private final Long2IntOpenHashMap friendsOf = new Long2IntOpenHashMap();

    /** Refuses a file with any bad row. */
    public FriendImport(Path path, LayoutHints hints, int maxFriends, Consumer<String> progress) {
        this.maxFriends = maxFriends;
        this.progress = progress;
        file = new EdgeFile(path, hints.skippedLines());
        layout = Layout.of(file, hints);
        progress.accept(layout.words());
        List<String> problems = new ArrayList<>();
        read("Checked", row -> {
            try {
                count(row);
            } catch (Refusal problem) {
                problems.add("Line " + row.line() + ": " + problem.getMessage());
                return problem.code() == Refusal.Code.BAD_INPUT && problems.size() < PROBLEMS_SHOWN;
            }
            return true;
        });
        if (!problems.isEmpty()) {
            throw Refusal.badInput("Nothing was imported.\n" + String.join("\n", problems)
                    + (problems.size() < PROBLEMS_SHOWN ? "" : "\nThere may be more."));
        } else if (pairs.isEmpty() && selfPairs.isEmpty()) {
            file.read(layout.separator(), anyRow -> true);
            throw Refusal.badInput(path + " holds no friendships.");
        }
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
            List<UserId> ids = ids(row);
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

    private void count(EdgeFile.Row row) {
        List<UserId> ids = ids(row);
        long pair = hash(ids.get(0), ids.get(1));
        if (ids.get(0).equals(ids.get(1))) {
            selfPairs.add(pair);
        } else if (pairs.add(pair)) {
            for (UserId user : ids) {
                if (friendsOf.addTo(hash(user), 1) >= maxFriends) {
                    throw tooMany(user);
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
            for (UserId user : ids(row)) {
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

    private List<UserId> ids(EdgeFile.Row row) {
        EdgeFile.Row header = layout.header();
        if (header != null
                && header.filled() > 1
                && layout.separator() != EdgeFile.SPACES
                && row.filled() > header.cells().size()) {
            throw Refusal.badInput(
                    "It has more columns than the header. Put quotes round an id that holds the separator.");
        } else if (row.cells().stream().anyMatch(cell -> cell.lines().count() > 1)) {
            throw Refusal.badInput("A quote is not closed on this line.");
        }
        return Stream.of(layout.one(), layout.other())
                .map(column -> {
                    if (row.cell(column).isEmpty()) {
                        throw Refusal.badInput("Column " + (column + 1) + " has no id."
                                + (header == null && pairs.isEmpty()
                                        ? " If this is a title, --skip " + row.line() + " passes over it."
                                        : ""));
                    } else if (EdgeFile.FAILED_FORMULA.matcher(row.cell(column)).matches()) {
                        throw Refusal.badInput(row.cell(column) + " is a spreadsheet's error, and not an id.");
                    } else if (row.cell(column).contains("\uFFFD")
                            || row.cell(column).contains("\0")) {
                        throw Refusal.badInput("It is not UTF-8 text. Save the file as UTF-8.");
                    }
                    return new UserId(row.cell(column));
                })
                .toList();
    }

    private void read(String step, Predicate<EdgeFile.Row> reader) {
        AtomicLong rows = new AtomicLong();
        file.read(layout.separator(), row -> {
            if (rows.incrementAndGet() % PROGRESS_EVERY == 0) {
                progress.accept(step + ": " + rows + " rows");
            }
            return !layout.holdsData(row) || reader.test(row);
        });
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

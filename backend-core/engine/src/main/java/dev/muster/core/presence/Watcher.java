package dev.muster.core.presence;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Mirror;
import dev.muster.core.people.Relations;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection's watch list, and what it was last told of each user on it. It belongs to the node's loop. */
public final class Watcher {
    /** One user on the list. */
    final class Entry {
        private final Watched watched;
        private @Nullable Access access;
        private @Nullable Seen seen;

        /** Set when a window ended while privacy was being read, so that the change is sent once it has been. */
        private boolean owed;

        private boolean toLookAt = true;

        private Entry(Watched watched) {
            this.watched = watched;
        }

        /** Sends the presence past the debounce if it has never been sent, or if what the viewer may see has changed. */
        void introduce() {
            toLookAt = true;
            if (!lookIsDue) {
                lookIsDue = true;
                node.loop().execute(Watcher.this::pushIntroductions);
            }
        }

        /** Sends the presence at the end of a window, if it differs from what was last sent. True if it did. */
        boolean update() {
            if (seen == null) {
                return false;
            }
            owed = true;
            Optional<Seen> news = look(this);
            news.ifPresent(latest -> push.accept(List.of(latest)));
            return news.isPresent();
        }
    }

    private final Watches node;
    private final UserId viewer;
    private final Consumer<List<Seen>> push;
    private final List<Entry> entries = new ArrayList<>();
    private Mirror<Relations>.@Nullable Hold relations;
    /** While a new list is being read, introductions wait, so that they arrive in one frame. */
    private boolean gathering;

    private boolean lookIsDue;

    Watcher(Watches node, UserId viewer, Consumer<List<Seen>> push) {
        this.node = node;
        this.viewer = viewer;
        this.push = push;
    }

    /**
     * Replaces the list. The newly listed users are pushed straight after the result completes. If it fails because a
     * store is down, the list is kept all the same, and they are pushed when they can be read.
     */
    public CompletableFuture<Void> watch(List<UserId> users) {
        Set<UserId> wanted = new LinkedHashSet<>(users);
        if (wanted.size() > node.settings().maxWatched()) {
            throw Refusal.pastLimit("users on a watch list", node.settings().maxWatched(), "limits.watch");
        }
        keepOnly(wanted);
        Set<UserId> listed = new HashSet<>();
        entries.forEach(entry -> listed.add(entry.watched.user()));
        if (relations == null && !wanted.isEmpty()) {
            relations = node.people().relations().hold(viewer, () -> entries.forEach(Entry::introduce));
        }
        List<CompletableFuture<Void>> reads =
                new ArrayList<>(List.of(relations == null ? Futures.done() : relations.loaded()));
        gathering = true;
        for (UserId user : wanted) {
            if (!listed.contains(user)) {
                Watched watched = node.watched(user);
                Entry entry = new Entry(watched);
                entries.add(entry);
                watched.add(entry);
                reads.add(watched.refresh());
                reads.add(watched.profile().loaded());
            }
        }
        return Futures.all(reads).thenRun(() -> {}).whenComplete((done, failure) -> {
            gathering = false;
            node.loop().execute(this::pushIntroductions);
        });
    }

    public void close() {
        keepOnly(Set.of());
        if (relations != null) {
            relations.release();
        }
    }

    private void pushIntroductions() {
        lookIsDue = false;
        List<Entry> due = entries.stream()
                .filter(entry -> entry.toLookAt && (!gathering || entry.seen != null))
                .toList();
        due.forEach(entry -> entry.toLookAt = false);
        List<Seen> news = due.stream().flatMap(entry -> look(entry).stream()).toList();
        if (!news.isEmpty()) {
            push.accept(news);
        }
    }

    /** What to send now, if anything. Privacy is applied here, at the last moment. */
    private Optional<Seen> look(Entry entry) {
        Watched watched = entry.watched;
        if (watched.profile().isLoading() || (relations != null && relations.isLoading())) {
            return Optional.empty();
        }
        Access access = Access.of(
                viewer,
                watched.user(),
                watched.profile().value(),
                relations == null ? null : relations.value(),
                node.settings().openToAll());
        boolean accessChanged = access != entry.access;
        if ((access.needsStatus() && watched.status() == null) || !(accessChanged || entry.owed)) {
            return Optional.empty();
        }
        Seen seen = watched.shownWith(access);
        Seen before = entry.seen;
        entry.access = access;
        entry.owed = false;
        if (before != null && (accessChanged ? seen.equals(before) : seen.looksLike(before))) {
            return Optional.empty();
        }
        entry.seen = seen;
        return Optional.of(seen);
    }

    private void keepOnly(Set<UserId> users) {
        for (Entry entry : entries) {
            if (!users.contains(entry.watched.user())) {
                entry.seen = null;
                entry.watched.remove(entry);
            }
        }
        entries.removeIf(entry -> !users.contains(entry.watched.user()));
    }
}

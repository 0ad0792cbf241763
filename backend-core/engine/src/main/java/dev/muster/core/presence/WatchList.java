package dev.muster.core.presence;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Relations;
import dev.muster.core.people.WatchedCache;
import dev.muster.core.shard.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One connection's watch list, and what it was last told of each user on it. */
@LoopConfined
public final class WatchList {
    /** How long those who have been read wait for the rest of a new list, whose shard may just have stopped. */
    private static final Duration PATIENCE = ofSeconds(1);

    /** One user on the list. */
    final class Watch {
        private final WatchedUser watched;
        private @Nullable Visibility visibility;
        private @Nullable VisiblePresence seen;

        /** Set when the debounce ended while privacy was loading, so that the change is sent once it has loaded. */
        private boolean debouncedChangeWaiting;

        private boolean sendNow = true;

        private Watch(WatchedUser watched) {
            this.watched = watched;
        }

        UserId viewer() {
            return viewer;
        }

        /**
         * Sends the presence without waiting for the debounce, if it has never been sent or if what the viewer may see
         * has changed.
         */
        void sendSoon() {
            sendNow = true;
            if (!pushScheduled) {
                pushScheduled = true;
                loop.execute(WatchList.this::pushPending);
            }
        }

        /** Sends the presence at the end of the debounce, if it differs from what was last sent. True if it did. */
        boolean update() {
            if (seen == null) {
                return false;
            }
            debouncedChangeWaiting = true;
            Optional<VisiblePresence> news = toSend(this);
            news.ifPresent(latest -> push.accept(List.of(latest)));
            return news.isPresent();
        }
    }

    private final Function<UserId, WatchedUser> watchedUsers;
    private final WatchedCache<Relations> relationsCache;
    private final Scheduler scheduler;
    private final Loop loop;
    private final PresenceSettings settings;
    private final UserId viewer;
    private final Consumer<List<VisiblePresence>> push;
    private final List<Watch> watches = new ArrayList<>();
    private WatchedCache<Relations>.@Nullable Handle relations;
    /** While a new list is being read, its users' first states wait, so that they arrive in one frame. */
    private boolean loadingList;

    private boolean pushScheduled;

    WatchList(
            UserId viewer,
            Consumer<List<VisiblePresence>> push,
            Function<UserId, WatchedUser> watchedUsers,
            WatchedCache<Relations> relationsCache,
            Scheduler scheduler,
            Loop loop,
            PresenceSettings settings) {
        this.watchedUsers = watchedUsers;
        this.relationsCache = relationsCache;
        this.scheduler = scheduler;
        this.loop = loop;
        this.settings = settings;
        this.viewer = viewer;
        this.push = push;
    }

    /**
     * Replaces the list. The newly listed users are pushed straight after the result completes, except those who cannot be read: each
     * of those is pushed when they can be. It fails if none could be read, and the list is kept all the same.
     */
    public CompletableFuture<Void> watch(List<UserId> users) {
        Set<UserId> wanted = new LinkedHashSet<>(users);
        if (wanted.size() > settings.maxWatched()) {
            throw Refusal.pastLimit("users on a watch list", settings.maxWatched(), "limits.watch");
        }
        keepOnly(wanted);
        Set<UserId> listed = new HashSet<>();
        watches.forEach(watch -> listed.add(watch.watched.user()));
        if (relations == null && !wanted.isEmpty()) {
            relations = relationsCache.hold(viewer, () -> watches.forEach(Watch::sendSoon));
        }
        loadingList = true;
        List<WatchedUser> added = new ArrayList<>();
        for (UserId user : wanted) {
            if (!listed.contains(user)) {
                WatchedUser watched = watchedUsers.apply(user);
                Watch watch = new Watch(watched);
                watches.add(watch);
                watched.add(watch);
                added.add(watched);
            }
        }
        List<CompletableFuture<Void>> privacy =
                new ArrayList<>(List.of(relations == null ? Futures.done() : relations.loaded()));
        added.forEach(watched -> privacy.add(watched.profile().loaded()));
        return read(added).runAfterBoth(Futures.every(privacy), () -> {}).whenComplete((done, failure) -> {
            loadingList = false;
            loop.execute(this::pushPending);
        });
    }

    private CompletableFuture<Void> read(List<WatchedUser> added) {
        CompletableFuture<Void> first = new CompletableFuture<>();
        List<Throwable> failures = new ArrayList<>(0);
        CompletableFuture<Void> all = scheduler.inTurns(
                added,
                WatchedUser::user,
                watched -> watched.refresh().handle((read, failure) -> {
                    if (failure == null) {
                        first.complete(null);
                    } else {
                        failures.add(failure);
                    }
                    return null;
                }));
        return loop.doneOrAfter(all, PATIENCE)
                .thenCompose(waited -> first.runAfterEither(all, () -> {}))
                .thenCompose(either ->
                        first.isDone() || failures.isEmpty() ? Futures.done() : failedFuture(failures.get(0)));
    }

    public void close() {
        keepOnly(Set.of());
        if (relations != null) {
            relations.release();
        }
    }

    private void pushPending() {
        pushScheduled = false;
        List<Watch> due = watches.stream()
                .filter(watch -> watch.sendNow && (!loadingList || watch.seen != null))
                .toList();
        due.forEach(watch -> watch.sendNow = false);
        List<VisiblePresence> news =
                due.stream().flatMap(watch -> toSend(watch).stream()).toList();
        if (!news.isEmpty()) {
            push.accept(news);
        }
    }

    /** What to send now, if anything. Privacy is applied here, at the last moment. */
    private Optional<VisiblePresence> toSend(Watch watch) {
        WatchedUser watched = watch.watched;
        if (watched.profile().isLoading() || (relations != null && relations.isLoading())) {
            return Optional.empty();
        }
        Visibility visibility = Visibility.of(
                viewer,
                watched.user(),
                watched.profile().value(),
                relations == null ? null : relations.value(),
                settings.openToAll());
        boolean accessChanged = visibility != watch.visibility;
        boolean knowsState = watch.visibility != null && watch.visibility.needsStatus();
        if (visibility.needsStatus() && (watched.status() == null || !(knowsState || watched.mayIntroduce()))) {
            return Optional.empty();
        }
        VisiblePresence seen = watched.shownWith(visibility);
        VisiblePresence before = watch.seen;
        boolean textChanged = before != null && !Objects.equals(before.status(), seen.status());
        if (!(accessChanged || textChanged || watch.debouncedChangeWaiting)) {
            return Optional.empty();
        }
        watch.visibility = visibility;
        watch.debouncedChangeWaiting = false;
        if (before != null && (accessChanged ? seen.equals(before) : seen.looksLike(before))) {
            return Optional.empty();
        }
        watch.seen = seen;
        return Optional.of(seen);
    }

    private void keepOnly(Set<UserId> users) {
        for (Watch watch : watches) {
            if (!users.contains(watch.watched.user())) {
                watch.seen = null;
                watch.watched.remove(watch);
            }
        }
        watches.removeIf(watch -> !users.contains(watch.watched.user()));
    }
}

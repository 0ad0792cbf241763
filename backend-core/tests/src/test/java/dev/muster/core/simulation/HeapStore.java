package dev.muster.core.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.archive.Archive;
import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.HistoryStore;
import dev.muster.core.nearby.RulesStore;
import dev.muster.core.nearby.VersionedRules;
import dev.muster.core.people.BlockStore;
import dev.muster.core.people.Directory;
import dev.muster.core.people.Friendship;
import dev.muster.core.people.Profile;
import dev.muster.core.people.ProfilePatch;
import dev.muster.core.people.SearchIndex;
import dev.muster.core.presence.LastSeenStore;
import dev.muster.core.presence.LastSeenStore.LastSeen;
import dev.muster.core.presence.SessionStore;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderStore;
import dev.muster.core.store.DurableStore;
import dev.muster.core.store.Stamp;
import dev.muster.core.store.UserTable;
import dev.muster.core.store.memory.MemoryStore;
import dev.muster.core.threads.InboxIndex;
import dev.muster.core.threads.InvitationStore;
import dev.muster.core.threads.NotificationStore;
import dev.muster.core.threads.ThreadStore;
import dev.muster.core.zones.ZoneStore;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;

/**
 * An in-memory durable store that starts no threads, so it can run on virtual time. It passes the same contract tests
 * as SQLite and Cassandra.
 */
public final class HeapStore implements DurableStore {
    private final Stamp stamp = new MemoryStore(Clock.system()).stamp();
    private final Map<UserId, Profile> profiles = new HashMap<>();
    private final Map<UserId, Set<UserId>> friends = new HashMap<>();
    private final Map<UserId, LastSeenStore.LastSeen> lastSeen = new HashMap<>();
    private final Map<UserId, VersionedRules> rules = new HashMap<>();
    private final HistoryStore history = new HeapHistory();
    private final ThreadStore threads = new HeapThreads();
    private final InboxIndex inboxIndex = new HeapInboxIndex();
    private final InvitationStore invitations = new HeapInvitations();
    private final BlockStore blocks = new HeapBlocks();
    private final RiderStore riders = new HeapRiders();
    private final ZoneStore zones = new HeapZones();
    private final SearchIndex searchIndex = new HeapSearchIndex(this::usersIn);
    private final SessionStore sessions = new HeapSessions();
    private final NotificationStore notifications = new HeapNotifications();

    private final Map<Archive.Series, Map<List<Object>, Archive.Entry>> archive = new EnumMap<>(Archive.Series.class);

    @Override
    public String description() {
        return "the heap";
    }

    @Override
    public Stamp stamp() {
        return stamp;
    }

    @Override
    public Directory directory() {
        return new Directory() {
            @Override
            public CompletableFuture<Profile> profile(UserId user) {
                return completedFuture(profiles.getOrDefault(user, Profile.EMPTY));
            }

            @Override
            public CompletableFuture<Void> patch(UserId user, ProfilePatch patch) {
                profiles.put(user, patch.applyTo(profiles.getOrDefault(user, Profile.EMPTY)));
                return Futures.done();
            }

            @Override
            public CompletableFuture<Set<UserId>> friends(UserId user) {
                return completedFuture(new LinkedHashSet<>(friendsOf(user)));
            }

            @Override
            public CompletableFuture<Void> befriend(Collection<Friendship> friendships) {
                for (Friendship pair : friendships) {
                    friendsOf(pair.one()).add(pair.other());
                    friendsOf(pair.other()).add(pair.one());
                }
                return Futures.done();
            }

            @Override
            public CompletableFuture<Void> unfriend(Friendship pair) {
                friendsOf(pair.one()).remove(pair.other());
                friendsOf(pair.other()).remove(pair.one());
                return Futures.done();
            }
        };
    }

    @Override
    public LastSeenStore lastSeen() {
        return new LastSeenStore() {
            @Override
            public CompletableFuture<Void> save(UserId user, LastSeen latest) {
                lastSeen.merge(user, latest, BinaryOperator.maxBy(Comparator.comparingLong(LastSeen::revision)));
                return Futures.done();
            }

            @Override
            public CompletableFuture<Optional<LastSeen>> load(UserId user) {
                return completedFuture(Optional.ofNullable(lastSeen.get(user)));
            }
        };
    }

    @Override
    public RulesStore rules() {
        return new RulesStore() {
            @Override
            public CompletableFuture<Void> save(UserId user, VersionedRules latest) {
                rules.merge(user, latest, BinaryOperator.maxBy(Comparator.comparingLong(VersionedRules::version)));
                return Futures.done();
            }

            @Override
            public CompletableFuture<Optional<VersionedRules>> load(UserId user) {
                return completedFuture(Optional.ofNullable(rules.get(user)));
            }
        };
    }

    @Override
    public HistoryStore history() {
        return history;
    }

    @Override
    public RiderStore riders() {
        return riders;
    }

    @Override
    public ZoneStore zones() {
        return zones;
    }

    @Override
    public ThreadStore threads() {
        return threads;
    }

    @Override
    public InboxIndex inboxIndex() {
        return inboxIndex;
    }

    @Override
    public InvitationStore invitations() {
        return invitations;
    }

    @Override
    public BlockStore blocks() {
        return blocks;
    }

    @Override
    public SearchIndex searchIndex() {
        return searchIndex;
    }

    @Override
    public SessionStore sessions() {
        return sessions;
    }

    @Override
    public NotificationStore notifications() {
        return notifications;
    }

    @Override
    public Archive archive() {
        return new Archive() {
            @Override
            public CompletableFuture<Void> put(Series series, Entry entry) {
                of(series).put(List.of(entry.at(), entry.id()), entry);
                return Futures.done();
            }

            @Override
            public CompletableFuture<Void> remove(Series series, Entry entry) {
                of(series).remove(List.of(entry.at(), entry.id()));
                return Futures.done();
            }

            @Override
            public CompletableFuture<List<Entry>> read(Series series, Instant from, Instant to, int limit) {
                return completedFuture(of(series).values().stream()
                        .filter(entry -> entry.at().toEpochMilli() >= from.toEpochMilli()
                                && !entry.at().isAfter(to))
                        .sorted(Comparator.comparing(Entry::at).reversed())
                        .limit(limit)
                        .toList());
            }

            private Map<List<Object>, Entry> of(Series series) {
                return archive.computeIfAbsent(series, none -> new LinkedHashMap<>());
            }
        };
    }

    @Override
    public UserDataSite rows(UserTable table) {
        Set<UserId> users = Map.of(
                        UserTable.PROFILES,
                        profiles.keySet(),
                        UserTable.LAST_SEEN,
                        lastSeen.keySet(),
                        UserTable.SHARING_RULES,
                        rules.keySet())
                .get(table);
        return place(table.words(), users, UserId::equals);
    }

    static <T> UserDataSite place(String name, Set<T> rows, BiPredicate<T, UserId> names) {
        return new UserDataSite(
                UserDataSite.Store.DURABLE,
                name,
                user -> completedFuture(
                        rows.stream().filter(row -> names.test(row, user)).count()),
                user -> {
                    rows.removeIf(row -> names.test(row, user));
                    return Futures.done();
                });
    }

    @Override
    public CompletableFuture<Void> purge() {
        return Futures.done();
    }

    @Override
    public void close() {}

    /** Returns a view of this store whose calls go over the link, with its latency and faults. */
    DurableStore over(SimulatedLink link, World world) {
        return new Remote(
                remote(Stamp.class, stamp, link, world),
                remote(Directory.class, directory(), link, world),
                remote(LastSeenStore.class, lastSeen(), link, world),
                remote(RulesStore.class, rules(), link, world),
                remote(HistoryStore.class, history, link, world),
                remote(RiderStore.class, riders, link, world),
                remote(ZoneStore.class, zones, link, world),
                remote(ThreadStore.class, threads, link, world),
                remote(InboxIndex.class, inboxIndex, link, world),
                remote(InvitationStore.class, invitations, link, world),
                remote(BlockStore.class, blocks, link, world),
                remote(SearchIndex.class, searchIndex, link, world),
                remote(SessionStore.class, sessions, link, world),
                remote(NotificationStore.class, notifications, link, world),
                remote(Archive.class, archive(), link, world),
                this,
                link,
                description());
    }

    private static <P> P remote(Class<P> type, P port, SimulatedLink link, World world) {
        return SimulatedLiveStore.proxy(
                type,
                (method, arguments) -> method.getReturnType() == UserDataSite.class
                        ? remote((UserDataSite) SimulatedLiveStore.call(method, port, arguments), link)
                        : link.send(() -> {
                            CompletableFuture<?> result =
                                    SimulatedLiveStore.invoke(method, world.interceptor.apply(type, port), arguments);
                            world.storeListener.applied(method.getName(), arguments);
                            return result;
                        }));
    }

    private static UserDataSite remote(UserDataSite userData, SimulatedLink link) {
        return new UserDataSite(
                userData.store(),
                userData.name(),
                user -> link.send(() -> userData.count().apply(user)),
                user -> link.send(() -> userData.erase().apply(user)));
    }

    private Collection<UserId> usersIn(SearchIndex.Source source) {
        return switch (source) {
            case PROFILES -> profiles.keySet();
            case LAST_SEEN -> lastSeen.keySet();
            case FRIENDS ->
                friends.keySet().stream()
                        .filter(user -> !friends.get(user).isEmpty())
                        .toList();
            case RIDERS ->
                riders.riders(null, Integer.MAX_VALUE).join().stream()
                        .map(Ping::rider)
                        .toList();
        };
    }

    private Set<UserId> friendsOf(UserId user) {
        return friends.computeIfAbsent(user, none -> new TreeSet<>());
    }

    private record Remote(
            Stamp stamp,
            Directory directory,
            LastSeenStore lastSeen,
            RulesStore rules,
            HistoryStore history,
            RiderStore riders,
            ZoneStore zones,
            ThreadStore threads,
            InboxIndex inboxIndex,
            InvitationStore invitations,
            BlockStore blocks,
            SearchIndex searchIndex,
            SessionStore sessions,
            NotificationStore notifications,
            Archive archive,
            HeapStore near,
            SimulatedLink link,
            String description)
            implements DurableStore {
        @Override
        public UserDataSite rows(UserTable table) {
            return remote(near.rows(table), link);
        }

        @Override
        public CompletableFuture<Void> purge() {
            return link.send(near::purge);
        }

        @Override
        public void close() {}
    }
}

package dev.muster.core.node;

import static java.time.Duration.ofMinutes;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.Fences;
import dev.muster.core.imports.FriendImport;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Directory;
import dev.muster.core.people.Friendship;
import dev.muster.core.people.People;
import dev.muster.core.people.PeopleChanges;
import dev.muster.core.people.SearchIndexer;
import dev.muster.core.socket.NettyLoop;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Imports friendships straight into a deployment's stores, which it makes if they are new, and tells the nodes. */
public final class DirectFriends implements FriendImport.Target {
    /** How long the end of an import waits for its users to become searchable, in case the store has gone. */
    private static final Duration INDEXED_WITHIN = ofMinutes(2);

    private final Directory directory;
    private final Loop loop;
    private final People people;

    /** Blocks while it connects. */
    public DirectFriends(StoreOptions options, Settings settings, Closer parts) {
        if (options.redis() == null) {
            options.folder().checkNotInUse("service");
        }
        Stores stores = Stores.forImport(options, settings, parts);
        directory = stores.durable().directory();
        loop = parts.add(new NettyLoop("import"));
        Telemetry unread = new Telemetry();
        TypedBus bus = new TypedBus(parts.add(stores.live().openBus()), loop, unread);
        Fences fences = Wiring.fences(stores, bus, loop, loop.clock(), unread);
        SearchIndexer indexer = new SearchIndexer(
                stores.durable().searchIndex(), directory, fences, Futures::done, loop.clock(), loop, unread);
        people = new People(
                directory,
                stores.durable().blocks(),
                indexer,
                fences,
                new PeopleChanges(PeopleChanges.Holders.UNKNOWN, null, bus, unread),
                loop,
                unread,
                settings.maxFriends());
        parts.add(() -> Futures.isDoneWithin(loop.call(indexer::flush), INDEXED_WITHIN));
        Futures.join(loop.call(fences::start));
    }

    @Override
    public CompletableFuture<Set<UserId>> friends(UserId user) {
        return directory.friends(user);
    }

    @Override
    public CompletableFuture<List<Friendship>> befriend(List<Friendship> friendships) {
        return loop.call(() -> people.befriendAll(friendships));
    }
}

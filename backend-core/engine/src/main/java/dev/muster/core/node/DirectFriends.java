package dev.muster.core.node;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.Fences;
import dev.muster.core.imports.FriendImport;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Directory;
import dev.muster.core.people.Friendship;
import dev.muster.core.people.People;
import dev.muster.core.socket.NettyLoop;
import dev.muster.core.telemetry.Telemetry;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Imports friendships straight into a deployment's stores, which it makes if they are new, and tells the nodes. */
public final class DirectFriends implements FriendImport.Target {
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
        Fences fences = new Fences(
                Wiring.fences(stores, bus),
                stores.live().shardMap(),
                loop,
                loop.clock(),
                unread,
                new UserDataSites(stores.live(), stores.durable(), bus)::eraseAgain);
        people = new People(directory, stores.durable().blocks(), fences, bus, loop, unread, settings.maxFriends());
        Futures.join(loop.call(() -> fences.start(slot -> {})));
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

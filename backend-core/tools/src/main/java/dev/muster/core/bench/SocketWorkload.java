package dev.muster.core.bench;

import static java.util.Objects.requireNonNull;

import dev.muster.core.people.Friendship;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Sockets that are connected to a server, two for each user, and the operation that one kind of work repeats on them. */
final class SocketWorkload implements AutoCloseable {
    private final SocketsBench.Work work;
    private final int sockets;
    private final SocketUsers users;
    private final @Nullable Visitors visitors;
    private final AtomicInteger turns = new AtomicInteger();

    /** Blocks until the server has settled down. */
    SocketWorkload(ServerUnderTest server, SocketsBench.Work work, int sockets) {
        this.work = work;
        this.sockets = sockets;
        users = new SocketUsers(server, sockets / 2).withLaptops(server);
        visitors = work == SocketsBench.Work.SESSIONS ? new Visitors(server, sockets / 2) : null;
        if (work == SocketsBench.Work.CHANGES) {
            users.watch();
        }
        server.awaitIdle();
    }

    /** Those that the work needs Muster to have stored. */
    static List<Friendship> friendships(SocketsBench.Work work, int sockets) {
        return switch (work) {
            case HEARTBEATS -> List.of();
            case CHANGES -> SocketUsers.friendships(sockets / 2, 2 * SocketUsers.WATCHES);
            case SESSIONS -> Visitors.friendships(sockets / 2);
        };
    }

    /** How many operations under way keep a server busy. Sessions must be so few that no two watch the same users. */
    int atOnce() {
        return Math.max(
                1, work == SocketsBench.Work.SESSIONS ? Math.min(64, sockets / 4 / SocketUsers.WATCHES) : sockets / 10);
    }

    CompletableFuture<Void> next() {
        int turn = turns.getAndIncrement();
        return switch (work) {
            case HEARTBEATS -> users.heartbeat(turn);
            case CHANGES -> users.changeState(turn);
            case SESSIONS -> requireNonNull(visitors).visit(turn);
        };
    }

    @Override
    public void close() {
        users.close();
        if (visitors != null) {
            visitors.close();
        }
    }
}

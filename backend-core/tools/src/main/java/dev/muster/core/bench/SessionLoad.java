package dev.muster.core.bench;

import static java.time.Duration.ofDays;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.muster.core.auth.TokenSigner;
import dev.muster.core.bench.ShortSession.Outcome;
import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Friendship;
import dev.muster.core.text.Json;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/**
 * Offers {@link ShortSession}s at a fixed rate, whatever comes back, and times each from when it was due. One thread
 * both starts and serves them, so a session that counts as offered has really been dialled.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each run ends through its own future.
public final class SessionLoad implements AutoCloseable {
    /** A session that cannot be started this soon is skipped, so that the generator's delay is not taken for the node's. */
    private static final long MAX_LATE_NANOS = MILLISECONDS.toNanos(100);

    private static final int STARTED_AT_ONCE = 64;
    private static final int SPARE_FILES = 500;

    /** A user's next session has another device, so that it does not replace one that is still open. */
    private static final int DEVICES = 8;

    /**
     * How one run went. Each offered session is counted once: as completed, refused, timed out or failed.
     *
     * @param completedPerSecond counts only those that completed while sessions were being offered
     * @param skipped were due but not offered, because the generator was short of CPU or of open files
     * @param failed broke, or got a wrong answer
     * @param startP99Millis how late the generator dialled, which the other times include
     */
    public record Score(
            long offeredPerSecond,
            long completedPerSecond,
            long refusedPerSecond,
            long offered,
            long skipped,
            long completed,
            long refused,
            long refusedWithRetryAfter,
            long timedOut,
            long failed,
            double completeP99Millis,
            double refuseP99Millis,
            double refuseMaxMillis,
            double startP99Millis) {}

    private final EventLoopGroup thread =
            new MultiThreadIoEventLoopGroup(1, DaemonThreads.named("sessions"), NioIoHandler.newFactory());
    private final Bootstrap bootstrap;
    private final byte[] upgrade;
    private final List<String> tokens;
    private final List<String> watches;
    private final Duration timeout;
    private long dialled;

    /** The sessions take turns among {@code users} users, and among these watch lists. */
    SessionLoad(URI socket, TokenSigner signer, int users, List<List<UserId>> lists, Duration timeout) {
        this.timeout = timeout;
        upgrade = ShortSession.upgradeRequest(socket);
        tokens = IntStream.range(0, users)
                .mapToObj(number -> signer.forUser(user(number), ofDays(1)))
                .toList();
        watches = lists.stream()
                .map(list -> Json.write(Map.of("type", "watch", "users", list)))
                .toList();
        // With no linger, a closed socket frees its port at once.
        bootstrap = new Bootstrap()
                .group(thread)
                .channel(NioSocketChannel.class)
                .option(ChannelOption.SO_LINGER, 0)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
                .disableResolver()
                .remoteAddress(new InetSocketAddress(socket.getHost(), socket.getPort()));
    }

    /** Returns the friendships that let each session see the users whom it watches. */
    static List<Friendship> friendships(int users, List<List<UserId>> lists) {
        return IntStream.range(0, users)
                .boxed()
                .flatMap(number ->
                        lists.get(number % lists.size()).stream().map(friend -> new Friendship(user(number), friend)))
                .toList();
    }

    /** Blocks until every session has ended, which is at most the timeout after the last was due. */
    Score run(int perSecond, Duration time) {
        Run run = new Run(perSecond, time);
        thread.execute(run::startDue);
        return Futures.join(run.score);
    }

    @Override
    public void close() {
        thread.shutdownGracefully(0, 5, SECONDS).awaitUninterruptibly();
    }

    private static UserId user(int number) {
        return new UserId("visitor-" + number);
    }

    private static long freeFiles() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
                ? system.getMaxFileDescriptorCount() - system.getOpenFileDescriptorCount() - SPARE_FILES
                : Long.MAX_VALUE;
    }

    private final class Run {
        final CompletableFuture<Score> score = new CompletableFuture<>();
        private final Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);
        private final Latencies starts = new Latencies();
        private final Latencies completions = new Latencies();
        private final Latencies refusals = new Latencies();
        private final long maxOpen = freeFiles();
        private final int perSecond;
        private final Duration time;
        private final long count;
        private final long start;
        private long next;
        private long open;
        private long completedInTime;

        Run(int perSecond, Duration time) {
            this.perSecond = perSecond;
            this.time = time;
            count = perSecond * time.toMillis() / 1000;
            start = System.nanoTime();
        }

        void startDue() {
            int started = 0;
            for (; next < count && started < STARTED_AT_ONCE; next++) {
                long due = start + next * 1_000_000_000L / perSecond;
                long late = System.nanoTime() - due;
                if (late < 0) {
                    break;
                } else if (late <= MAX_LATE_NANOS && open < maxOpen) {
                    dial(due);
                    started++;
                }
            }
            if (next < count) {
                thread.schedule(this::startDue, started == STARTED_AT_ONCE ? 0 : 1, MILLISECONDS);
            }
            finishIfDone();
        }

        private void dial(long due) {
            int user = (int) (dialled % tokens.size());
            String hello = "{\"type\":\"hello\",\"token\":\"" + tokens.get(user) + "\",\"device\":\"phone-"
                    + dialled / tokens.size() % DEVICES + "\"}";
            ShortSession session = new ShortSession(
                    upgrade, hello, watches.get(user % watches.size()), outcome -> record(outcome, due));
            dialled++;
            open++;
            starts.recordSince(due);
            Channel channel = bootstrap.clone().handler(session).connect().channel();
            Future<?> deadline = thread.schedule(
                    () -> {
                        session.end(Outcome.TIMED_OUT);
                        channel.close();
                    },
                    due + timeout.toNanos() - System.nanoTime(),
                    NANOSECONDS);
            channel.closeFuture().addListener(closed -> {
                deadline.cancel(false);
                session.end(Outcome.FAILED);
                open--;
                finishIfDone();
            });
        }

        private void record(Outcome outcome, long due) {
            outcomes.merge(outcome, 1L, Long::sum);
            if (outcome == Outcome.COMPLETED) {
                completions.recordSince(due);
                completedInTime += System.nanoTime() - start <= time.toNanos() ? 1 : 0;
            } else if (outcome == Outcome.REFUSED || outcome == Outcome.REFUSED_WITH_RETRY_AFTER) {
                refusals.recordSince(due);
            }
        }

        private void finishIfDone() {
            if (next == count && open == 0) {
                score.complete(new Score(
                        rate(starts.count()),
                        rate(completedInTime),
                        rate(refusals.count()),
                        starts.count(),
                        count - starts.count(),
                        completions.count(),
                        refusals.count(),
                        outcomes.getOrDefault(Outcome.REFUSED_WITH_RETRY_AFTER, 0L),
                        outcomes.getOrDefault(Outcome.TIMED_OUT, 0L),
                        outcomes.getOrDefault(Outcome.FAILED, 0L),
                        completions.millis(99),
                        refusals.millis(99),
                        refusals.millis(100),
                        starts.millis(99)));
            }
        }

        private long rate(long sessions) {
            return Math.round(sessions * 1e3 / time.toMillis());
        }
    }
}

package dev.muster.core.bench;

import static java.util.Objects.requireNonNull;

import dev.muster.core.auth.Role;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Closer;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.sim.ClientSocket;
import dev.muster.core.text.Durations;
import dev.muster.core.text.Json;
import dev.muster.core.threads.ThreadEditor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Has pairs of users send each other messages over sockets at a fixed rate, and times each until the other has it. */
public record MessagesBench(int perSecond, int threads, BenchStore durable, Duration time, Consumer<String> progress) {
    private static final int AT_ONCE = 32;
    private static final String PADDING = " " + "x".repeat(100);
    private static final Pattern NUMBER = Pattern.compile("\"from\":\"sender-\\d+\",\"text\":\"(\\d+) ");

    public record Result(int perSecond, int threads, FixedRateLoad.Score score, long nodeMicros, long redisMicros) {}

    private record Sender(BenchClient client, ThreadId thread) {}

    /** Blocks. */
    public Result run() {
        try (Closer parts = new Closer()) {
            LocalRedis redis = durable.isSqlite() ? null : parts.add(LocalRedis.single());
            List<Long> redisPids = ServerUnderTest.withRedis(Stream.empty(), redis);
            BenchNode benchNode = BenchNode.start(
                    redis, durable, Map.of("limits.frame-rate", "100000", "limits.frame-burst", "100000"), parts);
            ClientSocket.Dialer node =
                    parts.add(new NettyDialer()).to(benchNode.node().socket());
            ApiClient service = benchNode.apiAs(Role.SERVICE);
            Map<Long, CompletableFuture<Void>> inFlight = new ConcurrentHashMap<>();
            List<Sender> senders = new CopyOnWriteArrayList<>();
            progress.accept("Opening the threads");
            Futures.join(Futures.inBatches(IntStream.range(0, threads).boxed().toList(), AT_ONCE, pair -> {
                UserId sender = new UserId("sender-" + pair);
                UserId reader = new UserId("reader-" + pair);
                return BenchClient.connect(node, benchNode.signer(), reader, frame -> onFrame(frame, inFlight))
                        .thenCompose(reading -> BenchClient.connect(node, benchNode.signer(), sender, ownCopy -> {}))
                        .thenAcceptBoth(
                                service.send(
                                        "POST",
                                        "/v1/threads",
                                        new ThreadEditor.CreateRequest(List.of(sender, reader), null)),
                                (client, opened) -> senders.add(new Sender(
                                        client,
                                        Json.read(opened, ThreadEditor.ThreadView.class)
                                                .thread())));
            }));
            AtomicLong sent = new AtomicLong();
            IntFunction<CompletableFuture<?>> send = turn -> {
                long number = sent.incrementAndGet();
                CompletableFuture<Void> arrival = new CompletableFuture<>();
                inFlight.put(number, arrival);
                Sender sender = senders.get(turn % threads);
                String frame = Json.write(Map.of(
                        "type", "send", "thread", sender.thread(), "clientId", "m" + number, "text", number + PADDING));
                Futures.when(sender.client().request(frame), accepted -> {}, arrival::completeExceptionally);
                return arrival;
            };
            progress.accept("Warming up");
            FixedRateLoad.warmUp(perSecond, time, send);
            progress.accept("Measuring for " + Durations.words(time));
            Duration cpu = benchNode.cpu();
            Duration redisCpu = ProcessUsage.cpuOf(redisPids);
            FixedRateLoad.Score score = FixedRateLoad.run(perSecond, time, send);
            return new Result(
                    perSecond,
                    threads,
                    score,
                    benchNode.cpu().minus(cpu).toNanos() / 1000 / Math.max(1, score.done()),
                    ProcessUsage.cpuOf(redisPids).minus(redisCpu).toNanos() / 1000 / Math.max(1, score.done()));
        }
    }

    private static void onFrame(String frame, Map<Long, CompletableFuture<Void>> inFlight) {
        Matcher number = NUMBER.matcher(frame);
        if (number.find()) {
            requireNonNull(inFlight.remove(Long.valueOf(number.group(1))), "A message came twice.")
                    .complete(null);
        }
    }
}

package dev.muster.core.faults;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.core.cli.Muster;
import dev.muster.core.client.MusterException;
import dev.muster.core.embed.EmbeddedNode;
import dev.muster.core.local.ChildProcess;
import dev.muster.core.local.NodeProcess;
import dev.muster.core.node.Secrets;
import dev.muster.core.sim.JdkSocket;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.HeapFiller;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes with small heaps, and no JVM option that would end them. */
class OutOfMemoryTest {
    private static final int LARGE = 15 << 20;

    @TempDir
    Path folder;

    /** {@code muster node}, in a process whose heap fills up on cue. */
    static final class LeakingNode {
        private LeakingNode() {}

        public static void main(String... arguments) {
            new Thread(() -> HeapFiller.fillOnceExists(Path.of(System.getProperty("java.io.tmpdir"), "fill"))).start();
            Muster.main(arguments);
        }
    }

    /** An app that embeds a node, and prints what it finds once the node has failed. */
    static final class LeakingHost {
        private LeakingHost() {}

        public static void main(String... arguments) {
            Muster.configureLogs();
            Path folder = Path.of(arguments[0]);
            try (EmbeddedNode node = EmbeddedNode.builder(folder.resolve("data"))
                    .environment(System.getenv())
                    .ports(0, 0)
                    .start()) {
                CompletableFuture<MusterException> failed = node.failed();
                System.out.println("muster node one ready: " + node.socket() + " " + node.api());
                HeapFiller.fillOnceExists(folder.resolve("fill"));
                while (!failed.isDone()) {
                    LockSupport.parkNanos(10_000_000);
                }
                System.out.println("The host was told: " + failed.join().code());
                while (true) {
                    LockSupport.park();
                }
            }
        }
    }

    @Test
    void embeddedNodeClosesItsSocketsAndTellsItsHostWhichGoesOn() throws IOException {
        try (ChildProcess process = start(LeakingHost.class, folder.toString())) {
            NodeProcess node = NodeProcess.whenReady("one", process);
            Client client = new Client(JdkSocket.dialer(node.socket())).hello(TestDeployment.token("ada"), "phone");
            await().until(client::isWelcomed);

            Files.createFile(folder.resolve("fill"));

            process.awaitOutput("The host was told: out_of_memory", ofMinutes(1));
            await().until(() -> client.closeCode() != 0);
            for (URI address : List.of(node.socket(), node.api())) {
                assertThatThrownBy(() -> new Socket(address.getHost(), address.getPort()).close())
                        .isInstanceOf(ConnectException.class);
            }
            assertThat(process.isAlive()).isTrue();
        }
    }

    @Test
    void nodeExitsWhenItsHeapIsFullEvenIfTheErrorIsSwallowed() throws IOException {
        try (ChildProcess process = node(LeakingNode.class)) {
            NodeProcess.whenReady("one", process);

            Files.createFile(folder.resolve("fill"));

            assertExitsWithOneLine(process);
        }
    }

    @Test
    void nodeExitsWhenAFrameExhaustsItsHeap() {
        try (ChildProcess process = node(Muster.class)) {
            Client client = new Client(JdkSocket.dialer(
                            NodeProcess.whenReady("one", process).socket()))
                    .hello(TestDeployment.token("ada"), "phone");
            await().until(client::isWelcomed);

            client.send("{'type':'watch','users':[%s]}", "a".repeat(LARGE));

            assertExitsWithOneLine(process);
        }
    }

    @Test
    void nodeExitsWhenARequestExhaustsItsHeap() {
        try (ChildProcess process = node(Muster.class)) {
            HttpRequest request = HttpRequest.newBuilder(
                            NodeProcess.whenReady("one", process).api().resolve("/v1/presence/query"))
                    .version(HttpClient.Version.HTTP_1_1)
                    .POST(HttpRequest.BodyPublishers.ofString("a".repeat(LARGE)))
                    .build();

            CompletableFuture<?> answer =
                    HttpClient.newHttpClient().sendAsync(request, HttpResponse.BodyHandlers.discarding());

            assertExitsWithOneLine(process);
            await().until(answer::isCompletedExceptionally);
        }
    }

    private static void assertExitsWithOneLine(ChildProcess process) {
        await().atMost(ofMinutes(1))
                .untilAsserted(
                        () -> assertThat(process.isAlive()).as(process.output()).isFalse());
        assertThat(process.stop()).isEqualTo(1);
        assertThat(process.output()).containsOnlyOnce("muster: The node ran out of memory");
    }

    private ChildProcess node(Class<?> main) {
        return start(
                main,
                "node",
                "--name",
                "one",
                "--port",
                "0",
                "--api-port",
                "0",
                "--data",
                folder.resolve("data").toString(),
                "--set",
                "limits.frame=" + (16 << 20));
    }

    private ChildProcess start(Class<?> main, String... arguments) {
        List<String> options = List.of(
                "-Xmx32m",
                "-XX:MaxDirectMemorySize=256m",
                "-XX:+UseG1GC",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder);
        return ChildProcess.start(
                ChildProcess.java(options, main.getName(), List.of(arguments)),
                Map.of(Secrets.TOKEN_SECRET, TestDeployment.SECRET),
                folder.resolve("output.log"));
    }
}

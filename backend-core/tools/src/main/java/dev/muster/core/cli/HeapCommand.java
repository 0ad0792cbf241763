package dev.muster.core.cli;

import dev.muster.core.bench.SocketsBench;
import dev.muster.core.sim.SocketLoad;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "heap",
        description = "Measure the heap that a node on Redis uses per connection. Needs redis-server.",
        footer = "%nExample: muster bench heap --sockets 2000")
final class HeapCommand extends Benchmark<SocketsBench.Heap> {
    @Option(
            names = "--sockets",
            paramLabel = "N",
            description = "How many clients to connect. Default: ${DEFAULT-VALUE}.")
    private int sockets = 10_000;

    @Override
    SocketsBench.Heap measure(Consumer<String> progress) {
        SocketLoad.checkSize(atLeast(250, sockets, "--sockets"));
        progress.accept("Making friends, and connecting");
        return SocketsBench.heap(sockets);
    }

    @Override
    TextTable table(SocketsBench.Heap heap) {
        TextTable table = new TextTable("BYTES IDLE", "WITH 200 FRIENDS AND 15 WATCHES");
        table.add(heap.idleBytes(), heap.watchingBytes());
        return table;
    }
}

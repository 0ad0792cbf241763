package dev.muster.core.bench;

import dev.muster.core.auth.Secret;
import dev.muster.core.auth.TokenSigner;
import dev.muster.core.auth.TokenVerifier;
import dev.muster.core.local.TempFolder;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.Author;
import dev.muster.core.node.Closer;
import dev.muster.core.node.Settings;
import dev.muster.core.node.Stores;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.people.Directory;
import dev.muster.core.sim.ClientSocket;
import dev.muster.core.sim.DemoNode;
import dev.muster.core.store.memory.MemoryStore;
import dev.muster.core.store.sqlite.SqliteStore;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Engines in this process, on the memory store, reached without sockets. */
final class EmbeddedFleet implements BenchFleet {
    private final Stores stores;
    private final TokenSigner signer;
    private final List<DemoNode> nodes;

    EmbeddedFleet(List<String> names, Map<String, String> overrides, Closer parts) {
        Settings settings = Settings.of(overrides);
        stores = Stores.stamped(
                new MemoryStore(Clock.system()),
                parts.add(
                        SqliteStore.create(parts.add(TempFolder.create("bench")).path())),
                settings);
        signer = settings.signer(Secret.random());
        TokenVerifier tokens = new TokenVerifier(signer.secret(), signer.settings(), Clock.system());
        nodes = names.stream()
                .map(name -> parts.add(new DemoNode(name, stores, tokens, settings)))
                .toList();
    }

    @Override
    public List<ClientSocket.Dialer> dialers() {
        return List.copyOf(nodes);
    }

    @Override
    public TokenSigner signer() {
        return signer;
    }

    @Override
    public Directory directory() {
        return stores.durable().directory();
    }

    @Override
    public Inspector inspector() {
        return nodes.get(0).engine().inspector();
    }

    @Override
    public Operator operator() {
        return nodes.get(0).engine().operator(Author.here(""));
    }

    @Override
    public long total(Count count) {
        return nodes.stream()
                .mapToLong(node -> node.engine().telemetry().total(count))
                .sum();
    }

    @Override
    public Duration nodesCpu() {
        return ProcessUsage.cpuOf(ProcessHandle.current().pid());
    }

    @Override
    public Duration redisCpu() {
        return Duration.ZERO;
    }

    /** Returns the first node's telemetry. */
    Telemetry telemetry() {
        return nodes.get(0).engine().telemetry();
    }
}

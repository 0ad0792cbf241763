package dev.muster.core.events;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import dev.muster.core.text.Digests;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Writes one process's debts of one kind. It keeps at most one that is due, since a new one covers all that the last did. Thread-safe. */
public final class DebtWriter {
    private final DebtStore store;
    private final Debt.Kind kind;
    private final NodeId self;
    private final AtomicLong made = new AtomicLong();
    private final AtomicReference<@Nullable Debt> lastDue = new AtomicReference<>();

    public DebtWriter(DebtStore store, Debt.Kind kind, NodeId self) {
        this.store = store;
        this.kind = kind;
        this.self = self;
    }

    /** Tries once to write a debt that is due now. */
    public CompletableFuture<Void> owe() {
        Debt debt = new Debt(kind, nextId(), null);
        return store.add(debt).thenCompose(added -> {
            Debt before = lastDue.getAndSet(debt);
            return before == null ? Futures.done() : store.remove(before);
        });
    }

    /** A debt that falls due if this node goes. */
    Debt newHeld() {
        return new Debt(kind, nextId(), self);
    }

    private String nextId() {
        return Digests.key(self, made.incrementAndGet());
    }
}

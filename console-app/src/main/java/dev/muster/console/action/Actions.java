package dev.muster.console.action;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.Futures;
import dev.muster.core.model.Loop;
import dev.muster.core.model.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The registry: it runs every action, holds changes at the gate, and reports how each one ended. */
public final class Actions {
    private final Gate gate;
    private final Loop loop;
    private final Consumer<Outcome> report;
    private final List<Action> withShortcuts = new ArrayList<>();

    public Actions(Gate gate, Loop loop, Consumer<Outcome> report) {
        this.gate = gate;
        this.loop = loop;
        this.report = report;
    }

    public Action register(Action action) {
        if (action.shortcut() != null) {
            withShortcuts.add(action);
        }
        return action;
    }

    /** Runs the action whose shortcut passes the test. False if there is none. */
    public boolean runShortcut(Predicate<String> pressed) {
        Optional<Action> found = withShortcuts.stream()
                .filter(action -> pressed.test(requireNonNull(action.shortcut())))
                .findFirst();
        found.ifPresent(this::run);
        return found.isPresent();
    }

    public void run(Action action) {
        if (action.work() instanceof Action.Work.Show show) {
            try {
                show.step().run();
            } catch (Refusal refusal) {
                report.accept(Outcome.of(action, refusal));
            }
        } else if (action.work() instanceof Action.Work.Read read) {
            follow(action, read.step());
        } else if (action.work() instanceof Action.Work.Change change) {
            follow(action, () -> change.step().apply(gate.operator(action.title())));
        }
    }

    public Gate gate() {
        return gate;
    }

    private void follow(Action action, Supplier<CompletableFuture<String>> work) {
        loop.when(
                Futures.attempt(work),
                detail -> report.accept(new Outcome(action.title(), Outcome.Kind.DONE, detail)),
                failure -> report.accept(Outcome.of(action, failure)));
    }
}

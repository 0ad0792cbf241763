package dev.muster.console.action;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The registry behind buttons, shortcuts and the palette: it runs every action, holds changes at the gate, and reports how each one ended. */
public final class Actions {
    private static final Object EVERYWHERE = new Object();

    private final Gate gate;
    private final Loop loop;
    private final Consumer<Outcome> report;
    private final Map<Object, List<Action>> byScope = new HashMap<>();
    private Object scope = EVERYWHERE;

    public Actions(Gate gate, Loop loop, Consumer<Outcome> report) {
        this.gate = gate;
        this.loop = loop;
        this.report = report;
    }

    /** Turns to a screen. What is registered from now on is its own, and is offered only while it shows. */
    public void enter(Object screen) {
        scope = screen;
    }

    public Action register(Action action) {
        byScope.computeIfAbsent(scope, none -> new ArrayList<>()).add(action);
        return action;
    }

    /** The showing screen's, and then those of the whole window. */
    public List<Action> available() {
        return Stream.of(scope, EVERYWHERE)
                .distinct()
                .flatMap(each -> byScope.getOrDefault(each, List.of()).stream())
                .toList();
    }

    /** Runs the action whose shortcut passes the test. False if there is none. */
    public boolean runShortcut(Predicate<String> pressed) {
        Optional<Action> found = available().stream()
                .filter(action -> action.shortcut() != null && pressed.test(action.shortcut()))
                .findFirst();
        found.ifPresent(this::run);
        return found.isPresent();
    }

    public void run(Action action) {
        if (action.work() instanceof Action.Work.Show show) {
            attempt(action, show.step());
        } else if (action.work() instanceof Action.Work.Prepare prepare) {
            attempt(action, () -> {
                gate.check();
                prepare.step().run();
            });
        } else if (action.work() instanceof Action.Work.Read read) {
            follow(action, read.step());
        } else if (action.work() instanceof Action.Work.Change change) {
            follow(action, () -> change.step().apply(gate.operator()));
        }
    }

    public Gate gate() {
        return gate;
    }

    private void attempt(Action action, Runnable step) {
        try {
            step.run();
        } catch (Refusal refusal) {
            report.accept(Outcome.of(action, refusal));
        }
    }

    private void follow(Action action, Supplier<CompletableFuture<String>> work) {
        loop.when(
                Futures.attempt(work),
                detail -> report.accept(new Outcome(action.title(), Outcome.Kind.DONE, detail)),
                failure -> report.accept(Outcome.of(action, failure)));
    }
}

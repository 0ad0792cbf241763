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

/**
 * Runs every action, whether from a button, a shortcut or the command palette. It checks changes against the
 * {@link ReadOnlyLock}, and reports how each action ended.
 */
public final class ActionRegistry {
    private static final Object WINDOW_SCOPE = new Object();

    private final ReadOnlyLock lock;
    private final Loop loop;
    private final Consumer<ActionResult> onResult;
    private final Map<Object, List<Action>> byScope = new HashMap<>();
    private Object scope = WINDOW_SCOPE;

    public ActionRegistry(ReadOnlyLock lock, Loop loop, Consumer<ActionResult> onResult) {
        this.lock = lock;
        this.loop = loop;
        this.onResult = onResult;
    }

    /**
     * Switches to a screen. Actions registered from now on belong to it, and are available only while it is showing.
     */
    public void setScope(Object screen) {
        scope = screen;
    }

    public Action register(Action action) {
        byScope.computeIfAbsent(scope, none -> new ArrayList<>()).add(action);
        return action;
    }

    /** Returns the current screen's actions, followed by those of the whole window. */
    public List<Action> available() {
        return Stream.of(scope, WINDOW_SCOPE)
                .distinct()
                .flatMap(each -> byScope.getOrDefault(each, List.of()).stream())
                .toList();
    }

    /** Runs the action whose shortcut matches. Returns false if there is none. */
    public boolean runShortcut(Predicate<String> pressed) {
        Optional<Action> found = available().stream()
                .filter(action -> action.shortcut() != null && pressed.test(action.shortcut()))
                .findFirst();
        found.ifPresent(this::run);
        return found.isPresent();
    }

    public void run(Action action) {
        if (action.work() instanceof Action.Work.Show show) {
            runSync(action, show.step());
        } else if (action.work() instanceof Action.Work.Prepare prepare) {
            runSync(action, () -> {
                lock.checkAllowsChanges();
                prepare.step().run();
            });
        } else if (action.work() instanceof Action.Work.Read read) {
            runAsync(action, read.step());
        } else if (action.work() instanceof Action.Work.Change change) {
            runAsync(action, () -> change.step().apply(lock.operator()));
        }
    }

    public ReadOnlyLock lock() {
        return lock;
    }

    private void runSync(Action action, Runnable step) {
        try {
            step.run();
        } catch (Refusal refusal) {
            onResult.accept(ActionResult.of(action, refusal));
        }
    }

    private void runAsync(Action action, Supplier<CompletableFuture<String>> work) {
        loop.when(
                Futures.attempt(work),
                detail -> onResult.accept(new ActionResult(action.title(), ActionResult.Kind.DONE, detail)),
                failure -> onResult.accept(ActionResult.of(action, failure)));
    }
}

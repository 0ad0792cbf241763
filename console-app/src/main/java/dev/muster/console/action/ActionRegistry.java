package dev.muster.console.action;

import dev.muster.core.auth.Role;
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
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.jspecify.annotations.Nullable;

/**
 * Runs every action, whether from a button, a shortcut or the command palette. It checks it against the
 * token's role and the {@link ReadOnlyLock}, and reports how each action ended.
 */
public final class ActionRegistry {
    private static final Object WINDOW_SCOPE = new Object();

    private final ReadOnlyLock lock;
    private final Loop loop;
    private final Consumer<ActionResult> onResult;
    private final Map<Object, List<Action>> byScope = new HashMap<>();
    private final ReadOnlyObjectWrapper<Optional<Role>> role = new ReadOnlyObjectWrapper<>(Optional.empty());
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

    /** The token's role. It is empty when attached directly, where the stores' own permissions decide. */
    public ReadOnlyObjectProperty<Optional<Role>> role() {
        return role.getReadOnlyProperty();
    }

    public void setRole(@Nullable Role latest) {
        role.set(Optional.ofNullable(latest));
    }

    /** Returns why an action cannot be run now even if the console is unlocked, if there is such a reason. */
    public Optional<String> whyOff(Action action) {
        return whyNotForRole(action)
                .or(() -> Optional.of(lock.disabledReason().get())
                        .filter(why -> action.needsUnlock() && !why.isEmpty())
                        .map(why -> "Actions are off. " + why));
    }

    private Optional<String> whyNotForRole(Action action) {
        return role.get()
                .filter(held -> action.needsOperator() && held != Role.OPERATOR)
                .map(held -> "This needs the operator role, and your token has the " + held.word() + " role.");
    }

    private void checkRole(Action action) {
        whyNotForRole(action).ifPresent(why -> {
            throw new Refusal(Refusal.Code.FORBIDDEN, why);
        });
    }

    private void runSync(Action action, Runnable step) {
        String target = action.target().get();
        try {
            checkRole(action);
            step.run();
        } catch (Refusal refusal) {
            onResult.accept(ActionResult.of(action, target, refusal));
        }
    }

    private void runAsync(Action action, Supplier<CompletableFuture<String>> work) {
        String target = action.target().get();
        loop.when(
                Futures.attempt(() -> {
                    checkRole(action);
                    return work.get();
                }),
                detail -> onResult.accept(new ActionResult(action.title(), target, ActionResult.Kind.DONE, detail)),
                failure -> onResult.accept(ActionResult.of(action, target, failure)));
    }
}

package dev.muster.console.action;

import dev.muster.core.ops.Operator;
import dev.muster.styles.Icon;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Something that the user can run from a button, a shortcut or the command palette.
 *
 * @param shortcut such as {@code Shortcut+U}, where {@code Shortcut} is Ctrl, or Cmd on a Mac
 * @param needsOperator whether a support token may not run it
 * @param destroys whether it ends or deletes something, so that its button must look unlike one that saves
 * @param target names whom or what it acts on, or gives empty text while there is nobody
 */
public record Action(
        String title,
        Icon icon,
        Work work,
        @Nullable String shortcut,
        boolean needsOperator,
        boolean destroys,
        Supplier<String> target) {
    private Action(String title, Icon icon, Work work) {
        this(title, icon, work, null, false, false, () -> "");
    }

    /** What the action does. Work that returns a future completes it with the message to show on success. */
    public sealed interface Work {
        /** Changes only what the console shows, so success needs no notification. */
        record Show(Runnable step) implements Work {}

        /**
         * Opens the dialog for a change. It is refused while changes are not allowed, so that nobody fills it in for
         * nothing.
         */
        record Prepare(Runnable step) implements Work {}

        /** Does work that leaves the deployment unchanged, such as an export. */
        record Read(Supplier<CompletableFuture<String>> step) implements Work {}

        /** Changes the deployment. This is the only way for a screen to get an {@link Operator}. */
        record Change(Function<Operator, CompletableFuture<String>> step) implements Work {}
    }

    public static Action show(String title, Icon icon, Runnable step) {
        return new Action(title, icon, new Work.Show(step));
    }

    public static Action read(String title, Icon icon, Supplier<CompletableFuture<String>> step) {
        return new Action(title, icon, new Work.Read(step));
    }

    public static Action change(String title, Icon icon, Function<Operator, CompletableFuture<String>> step) {
        return new Action(title, icon, new Work.Change(step));
    }

    public static Action prepare(String title, Icon icon, Runnable step) {
        return new Action(title, icon, new Work.Prepare(step));
    }

    public boolean needsUnlock() {
        return work instanceof Work.Change || work instanceof Work.Prepare;
    }

    public Action withShortcut(String keys) {
        return new Action(title, icon, work, keys, needsOperator, destroys, target);
    }

    public Action operatorOnly() {
        return new Action(title, icon, work, shortcut, true, destroys, target);
    }

    public Action destructive() {
        return new Action(title, icon, work, shortcut, needsOperator, true, target);
    }

    public Action on(String name) {
        return on(() -> name);
    }

    /** {@code name} is asked as the action starts, so its result names that target even if the page has moved on. */
    public Action on(Supplier<String> name) {
        return new Action(title, icon, work, shortcut, needsOperator, destroys, name);
    }
}

package dev.muster.console.action;

import dev.muster.core.ops.Operator;
import dev.muster.styles.Icon;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Something that a user can ask for.
 *
 * @param shortcut such as {@code Shortcut+U}, where {@code Shortcut} is Ctrl, or Cmd on a Mac
 */
public record Action(
        String title, Icon icon, Work work, @Nullable String shortcut) {
    /** What it does. A result is the sentence that reports it done. */
    public sealed interface Work {
        /** Changes only what the console shows, which is its own report. */
        record Show(Runnable step) implements Work {}

        /** Opens the form of a change, which is no use while changes are not allowed. */
        record Prepare(Runnable step) implements Work {}

        /** Leaves the deployment as it is. */
        record Read(Supplier<CompletableFuture<String>> step) implements Work {}

        /** Changes the deployment. This is the only way in which a screen is given an operator. */
        record Change(Function<Operator, CompletableFuture<String>> step) implements Work {}
    }

    public static Action show(String title, Icon icon, Runnable step) {
        return new Action(title, icon, new Work.Show(step), null);
    }

    public static Action read(String title, Icon icon, Supplier<CompletableFuture<String>> step) {
        return new Action(title, icon, new Work.Read(step), null);
    }

    public static Action change(String title, Icon icon, Function<Operator, CompletableFuture<String>> step) {
        return new Action(title, icon, new Work.Change(step), null);
    }

    public static Action prepare(String title, Icon icon, Runnable step) {
        return new Action(title, icon, new Work.Prepare(step), null);
    }

    public boolean needsUnlock() {
        return work instanceof Work.Change || work instanceof Work.Prepare;
    }

    public Action withShortcut(String keys) {
        return new Action(title, icon, work, keys);
    }
}

package dev.muster.console.shell;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.console.connect.Launch;
import dev.muster.console.connect.Launcher;
import dev.muster.console.data.OpenDeployment;
import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Unavailable;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/**
 * Opens and closes deployments, which blocks, off the JavaFX thread. It has one thread, because the next deployment may
 * need the folder or port of the last.
 */
final class Connector implements Executor {
    private final Executor thread = Executors.newSingleThreadExecutor(DaemonThreads.named("connect"));
    private final Loop loop;
    private CompletableFuture<OpenDeployment> deployment = failedFuture(new Unavailable("Nothing is open."));
    private Launch launch = new Launch();

    Connector(Loop loop) {
        this.loop = loop;
    }

    /** The listeners run on the loop, and none of them after {@link #close}. */
    void open(
            Launcher launcher,
            Map<String, String> passwords,
            Consumer<Launch.Step> onStep,
            Consumer<OpenDeployment> onOpened,
            Consumer<Throwable> onFailed) {
        Launch started = new Launch();
        launch = started;
        deployment = CompletableFuture.supplyAsync(
                () -> started.open(
                        launcher,
                        passwords,
                        step -> loop.execute(
                                () -> unlessCancelled(started, onStep).accept(step))),
                thread);
        loop.when(deployment, unlessCancelled(started, onOpened), unlessCancelled(started, onFailed));
    }

    /** Returns a listener that does nothing once the deployment that is now open has been closed. */
    <T> Consumer<T> whileOpen(Consumer<T> listener) {
        return unlessCancelled(launch, listener);
    }

    /** Closes the deployment, or cancels its opening. Completes when all that it started has stopped. */
    CompletableFuture<Void> close() {
        launch.cancel();
        CompletableFuture<OpenDeployment> last = deployment;
        deployment = failedFuture(new Unavailable("Nothing is open."));
        return CompletableFuture.runAsync(
                () -> {
                    if (!last.isCompletedExceptionally()) {
                        last.join().close();
                    }
                },
                thread);
    }

    /** Runs other blocking work, such as saving a profile, in turn with the opening and closing. */
    @Override
    public void execute(Runnable work) {
        thread.execute(work);
    }

    private static <T> Consumer<T> unlessCancelled(Launch launch, Consumer<T> listener) {
        return value -> {
            if (!launch.isCancelled()) {
                listener.accept(value);
            }
        };
    }
}

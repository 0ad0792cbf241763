package dev.muster.console;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import javafx.application.Platform;
import javafx.scene.control.Labeled;
import javafx.stage.Window;
import javafx.stage.WindowEvent;

/**
 * Times the demo's start as a user has it. {@code scripts/bench} adds this to {@code bin/muster --demo} as a Java agent.
 * It watches the real window until the overview shows a count of online users, and then closes it.
 */
public final class StartProbe {
    private static final Duration LOOK_EVERY = Duration.ofMillis(50);

    private static boolean seen;

    private StartProbe() {}

    /** {@code launchedMillis} is the time of day just before the launcher was run. */
    public static void premain(String launchedMillis) {
        Thread watcher = new Thread(() -> watch(Long.parseLong(launchedMillis)), "start-probe");
        watcher.setDaemon(true);
        watcher.start();
    }

    private static void watch(long launchedMillis) {
        while (true) {
            LockSupport.parkNanos(LOOK_EVERY.toNanos());
            // Using JavaFX any sooner would start it from here.
            Thread[] threads = new Thread[Thread.activeCount() + 8];
            for (int index = Thread.enumerate(threads) - 1; index >= 0; index--) {
                if (threads[index].getName().equals("JavaFX Application Thread")) {
                    Platform.runLater(() -> look(launchedMillis));
                }
            }
        }
    }

    private static void look(long launchedMillis) {
        for (Window window : Window.getWindows()) {
            if (!seen && window.getScene().lookup("#online") != null && hasCount(window)) {
                seen = true;
                System.out.println(
                        "Start to the demo's first live screen: " + (System.currentTimeMillis() - launchedMillis)
                                + " ms. " + ((Labeled) window.getScene().lookup("#stores")).getText());
                window.fireEvent(new WindowEvent(window, WindowEvent.WINDOW_CLOSE_REQUEST));
                return;
            }
        }
    }

    private static boolean hasCount(Window window) {
        return window.getScene().lookup("#online").lookupAll(".text-figure").stream()
                .anyMatch(figure -> ((Labeled) figure).getText().matches(".*[1-9].*"));
    }
}

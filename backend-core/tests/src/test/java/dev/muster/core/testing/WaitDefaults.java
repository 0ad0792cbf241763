package dev.muster.core.testing;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Sets Awaitility's defaults. The timeout can be long, because only a failing test waits for all of it. */
public final class WaitDefaults implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
        Awaitility.setDefaultTimeout(ofSeconds(45));
        Awaitility.setDefaultPollDelay(Duration.ZERO);
        // Short waits end quickly, and long ones do not load the nodes with requests.
        Awaitility.setDefaultPollInterval((polls, previous) -> ofMillis(Math.min(5L * polls, 100)));
        Awaitility.doNotCatchUncaughtExceptionsByDefault();
    }
}

package dev.muster.console.connect;

import dev.muster.console.data.OpenDeployment;
import dev.muster.core.model.Deployment;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Starts a deployment, or attaches to one.
 *
 * @param progressText what the start screen shows meanwhile
 * @param secretsToPrompt the labels of the passwords or tokens that the user must type first
 * @param opener takes those secrets by label, and blocks while it connects
 * @param profile the saved profile that this came from, or null
 */
public record Launcher(
        String progressText,
        List<String> secretsToPrompt,
        BiFunction<Map<String, String>, Launch, OpenDeployment> opener,
        @Nullable SavedProfile profile) {
    public Launcher(
            String progressText, List<String> secretsToPrompt, Function<Map<String, String>, OpenDeployment> opener) {
        this(progressText, secretsToPrompt, (secrets, launch) -> opener.apply(secrets), null);
    }

    /** Returns a copy whose profile expects to find this deployment at its address. */
    public Launcher expecting(Deployment deployment) {
        return new Launcher(
                progressText, secretsToPrompt, opener, profile == null ? null : profile.withDeployment(deployment));
    }

    public OpenDeployment open(Map<String, String> passwords) {
        return new Launch().open(this, passwords, step -> {});
    }
}

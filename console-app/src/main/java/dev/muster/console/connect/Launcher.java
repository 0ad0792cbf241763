package dev.muster.console.connect;

import dev.muster.console.data.OpenDeployment;
import dev.muster.core.model.Deployment;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One way into a deployment.
 *
 * @param asks the passwords that must be typed first, by what they are for
 * @param opener takes those passwords, and blocks while it connects
 * @param profile null unless it is that of a saved profile
 */
public record Launcher(
        String progressText,
        List<String> secretsToPrompt,
        Function<Map<String, String>, OpenDeployment> opener,
        @Nullable SavedProfile profile) {
    public Launcher(
            String progressText, List<String> secretsToPrompt, Function<Map<String, String>, OpenDeployment> opener) {
        this(progressText, secretsToPrompt, opener, null);
    }
    /** The same way, for a profile that is now meant to lead to this deployment. */
    public Launcher expecting(Deployment deployment) {
        return new Launcher(
                progressText, secretsToPrompt, opener, profile == null ? null : profile.withDeployment(deployment));
    }

    public OpenDeployment open(Map<String, String> passwords) {
        return opener.apply(passwords);
    }
}

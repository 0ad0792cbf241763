package dev.muster.console.shell;

import static java.util.Objects.requireNonNull;

import dev.muster.console.action.Action;
import dev.muster.console.live.Live;
import dev.muster.console.live.Reading;
import dev.muster.console.screen.Context;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Sheets;
import dev.muster.core.ops.DeploymentView;
import dev.muster.styles.Icon;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.scene.control.PasswordField;
import org.jspecify.annotations.Nullable;

/** What the window does by itself when the deployment cannot be read: it turns actions off, and asks for a token that has run out. */
final class Vigil {
    private final Context context;
    private final @Nullable Consumer<String> useToken;
    private boolean hasAsked;

    Vigil(Context context, @Nullable Consumer<String> useToken) {
        this.context = context;
        this.useToken = useToken;
    }

    void start() {
        Live live = context.live();
        Parts.watch(
                this::look,
                live.deployment().reading(),
                live.fleet().reading(),
                live.shards().reading());
        if (useToken != null) {
            context.actions()
                    .register(Action.show(
                            "Enter another token",
                            Icon.LOCKED,
                            () -> askForToken("It takes the place of the one in use.")));
        }
    }

    private void look() {
        Live live = context.live();
        Optional<String> silent = live.shards().value().stream()
                .flatMap(view -> view.shards().stream())
                .filter(shard -> shard.slotCount() > 0 && shard.primary().isSilent())
                .findFirst()
                .map(shard -> shard.primary().address() + " does not answer.");
        context.actions()
                .gate()
                .setOffBecause(live.deployment()
                        .reading()
                        .get()
                        .problem()
                        .or(live.fleet().reading().get()::problem)
                        .or(() -> silent)
                        .orElse(""));

        if (!(live.deployment().reading().get() instanceof Reading.Denied<DeploymentView> denied
                && denied.needsToken())) {
            hasAsked = false;
        } else if (useToken != null && !hasAsked && !context.sheets().isAsking()) {
            hasAsked = true;
            askForToken(denied.why() + " Paste a fresh one to go on where you were.");
        }
    }

    private void askForToken(String why) {
        PasswordField token = Parts.named("fresh-token", new PasswordField());
        context.sheets()
                .ask(
                        "A token is needed",
                        why,
                        "Go on",
                        () -> {
                            requireNonNull(useToken).accept(token.getText());
                            Live live = context.live();
                            return live.inspector()
                                    .deployment()
                                    .thenComposeAsync(accepted -> live.readAgain(), live.loop());
                        },
                        Sheets.labelled("Token", token));
    }
}

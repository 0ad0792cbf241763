package dev.muster.console.shell;

import static java.util.Objects.requireNonNull;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.data.Feed;
import dev.muster.console.data.FeedState;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Futures;
import dev.muster.core.ops.DeploymentView;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.scene.control.PasswordField;
import org.jspecify.annotations.Nullable;

/**
 * Watches the shared feeds. It disables changes while the deployment cannot be read, follows the token's role, and prompts for a new token when
 * the current one has expired.
 */
final class ConnectionMonitor {
    private final SharedFeeds sharedFeeds;
    private final ActionRegistry actions;
    private final Dialogs dialogs;
    private final @Nullable Consumer<String> useToken;
    private final Supplier<List<Feed<?>>> screenFeeds;
    private boolean askedForToken;

    ConnectionMonitor(
            SharedFeeds sharedFeeds,
            ActionRegistry actions,
            Dialogs dialogs,
            @Nullable Consumer<String> useToken,
            Supplier<List<Feed<?>>> screenFeeds) {
        this.screenFeeds = screenFeeds;
        this.sharedFeeds = sharedFeeds;
        this.actions = actions;
        this.dialogs = dialogs;
        this.useToken = useToken;
    }

    void start() {
        Widgets.runNowAndOnChange(
                this::update,
                sharedFeeds.deployment().state(),
                sharedFeeds.fleet().state(),
                sharedFeeds.shards().state());
        if (useToken != null) {
            actions.register(Action.show(
                    "Enter another token", Icon.LOCKED, () -> askForToken("It takes the place of the one in use.")));
        }
    }

    private void update() {
        sharedFeeds.deployment().value().ifPresent(view -> actions.setRole(view.role()));
        Optional<String> silent = sharedFeeds.shards().value().stream()
                .flatMap(view -> view.shards().stream())
                .filter(shard -> shard.slotCount() > 0 && shard.primary().isSilent())
                .findFirst()
                .map(shard -> shard.primary().address() + " does not answer.");
        actions.lock()
                .setDisabledReason(sharedFeeds
                        .deployment()
                        .state()
                        .get()
                        .problem()
                        .or(sharedFeeds.fleet().state().get()::problem)
                        .or(() -> silent)
                        .orElse(""));

        if (!(sharedFeeds.deployment().state().get() instanceof FeedState.Denied<DeploymentView> denied
                && denied.needsToken())) {
            askedForToken = false;
        } else if (useToken != null && !askedForToken && !dialogs.isOpen()) {
            askedForToken = true;
            askForToken(denied.why() + " Paste a fresh one to go on where you were.");
        }
    }

    private void askForToken(String why) {
        PasswordField token = Widgets.withId("fresh-token", new PasswordField());
        dialogs.showForm(
                "A token is needed",
                why,
                "Go on",
                () -> {
                    requireNonNull(useToken).accept(token.getText());

                    return sharedFeeds
                            .inspector()
                            .deployment()
                            .thenComposeAsync(accepted -> pollEverything(), sharedFeeds.loop());
                },
                Dialogs.labelled("Token", token));
    }

    /** Whatever is on the screen was refused with the old token, or read with the old token's role. */
    private CompletableFuture<Void> pollEverything() {
        return Futures.every(Stream.concat(
                        Stream.of(sharedFeeds.pollAllNow()),
                        List.copyOf(screenFeeds.get()).stream().map(Feed::pollNow))
                .toList());
    }
}

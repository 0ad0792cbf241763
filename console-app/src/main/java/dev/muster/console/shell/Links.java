package dev.muster.console.shell;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.screen.ViewLink;
import dev.muster.console.widget.ActionButtons;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.DeploymentView;
import dev.muster.styles.Icon;
import java.util.Optional;
import java.util.function.Supplier;

/** Copies a link to the view that is showing, and opens such links. */
final class Links {
    /** What a link is made from, and opened in. */
    interface Screens {
        ScreenName currentName();

        Screen current();

        /** Shows a screen without selecting anything on it. */
        Screen show(ScreenName name);
    }

    private final SharedFeeds sharedFeeds;
    private final ActionRegistry actions;
    private final Screens screens;

    Links(SharedFeeds sharedFeeds, ActionRegistry actions, Screens screens) {
        this.sharedFeeds = sharedFeeds;
        this.actions = actions;
        this.screens = screens;
    }

    Action copyAction() {
        Action copy = ActionButtons.copyAction(
                "Copy a link to this view",
                Icon.ATTACH,
                () -> new ViewLink(
                                deploymentName(),
                                screens.currentName(),
                                sharedFeeds.range().choice().get(),
                                screens.current().selection())
                        .text());
        return copy.withShortcut("Shortcut+L");
    }

    /** Returns the action that opens this text, if it is meant as a link. */
    Optional<Action> openAction(String text) {
        return Optional.of(text).filter(ViewLink::looksLikeOne).map(link -> opening(() -> ViewLink.parse(link)));
    }

    void openOnceRead(ViewLink link) {
        // The feed shows the deployment's name a moment after it is first read.
        Futures.onSuccess(
                sharedFeeds.loop().on(sharedFeeds.firstRead()),
                read -> actions.run(Action.show("Open the link", Icon.ATTACH, () -> open(link, read.name()))));
    }

    private Action opening(Supplier<ViewLink> link) {
        return Action.show("Open the link", Icon.ATTACH, () -> open(link.get(), deploymentName()));
    }

    private void open(ViewLink link, String deployment) {
        if (!link.deployment().equals(deployment)) {
            throw new Refusal(
                    Refusal.Code.CONFLICT, "The link is to " + link.deployment() + ", and this is " + deployment + ".");
        }
        sharedFeeds.range().choose(link.range());
        Screen shown = screens.show(link.screen());
        if (screens.currentName() != link.screen()) {
            throw new Refusal(Refusal.Code.NOT_FOUND, link.screen().title() + " is not available in this console.");
        }
        shown.openLink(link.id());
    }

    private String deploymentName() {
        return sharedFeeds
                .deployment()
                .value()
                .map(DeploymentView::name)
                .orElseThrow(() -> new Refusal(Refusal.Code.CONFLICT, "The deployment has not been read yet."));
    }
}

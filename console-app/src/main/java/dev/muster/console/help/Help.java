package dev.muster.console.help;

import dev.muster.console.action.Action;
import dev.muster.console.data.OpenDeployment;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Futures;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.layout.StackPane;
import org.jspecify.annotations.Nullable;

/** The window's help: the F1 dialog, and the tour with its offer. The tour needs drills, and starts the demo for them. */
public final class Help {
    private record Open(OpenDeployment deployment, ScreenContext context) {}

    private final Dialogs dialogs;
    private final Runnable switchToDemo;
    private final CardLayer layer = new CardLayer();
    private @Nullable Open open;
    private boolean offering;
    private boolean offerDeferred;
    private boolean opening;
    private boolean awaitingDemo;

    public Help(Dialogs dialogs, Runnable switchToDemo) {
        this.dialogs = dialogs;
        this.switchToDemo = switchToDemo;
    }

    public Action action() {
        return Action.show("Help and tour", Icon.HELP, this::show).withShortcut("F1");
    }

    /** Returns a page with room over it for the tour. */
    public Node over(Node page) {
        return new StackPane(page, layer);
    }

    public void show() {
        HelpDialog.show(
                dialogs, open == null ? List.of() : open.context().actions().available(), this::askForTour);
    }

    /** The offer stays on the start screen and in the demo. Opening anything else declines it. */
    public void offerTour() {
        if (opening) {
            offerDeferred = true;
            return;
        }
        layer.show(
                "tour-offer",
                () -> offering = false,
                Widgets.text("New to Muster?", Css.HEADING),
                Widgets.paragraph(
                        "Take a tour of eight steps, from two phones to a crash and its repair. It runs on simulated users. F1 offers it again."),
                Widgets.hbox(
                        Widgets.spacer(),
                        CardLayer.button("tour-decline", "No thanks", layer::close),
                        Css.styled(CardLayer.button("tour-accept", "Take the tour", this::askForTour), Css.PRIMARY)));
        offering = true;
    }

    /** Whether the tour or its offer takes up the window's bottom right corner. */
    public boolean isShowingCard() {
        return layer.isVisible();
    }

    public void leaveTour() {
        layer.close();
    }

    /** The offer would cover the start screen's Cancel button, so it waits until the deployment is open. */
    public void opening() {
        opening = true;
        offerDeferred = offering;
        layer.close();
    }

    public void opened(OpenDeployment deployment, ScreenContext context) {
        open = new Open(deployment, context);
        opening = false;
        if (awaitingDemo && deployment.drills() != null) {
            askForTour();
        } else if (offerDeferred && deployment.kind() == OpenDeployment.Kind.DEMO) {
            offerTour();
        }
        awaitingDemo = false;
    }

    public void closed() {
        open = null;
        awaitingDemo = false;
        layer.close();
    }

    private void askForTour() {
        if (open == null) {
            startDemo();
        } else if (open.deployment().drills() != null) {
            new Tour(layer, open.context(), open.deployment().drills()).start();
        } else {
            dialogs.showDestructiveForm(
                    "Leave this deployment for the tour?",
                    "The tour breaks things, so it runs on the demo. "
                            + (open.deployment().kind().isAttached()
                                    ? "The console detaches first, which changes nothing here."
                                    : "The node that runs here stops first."),
                    "Leave, and start the demo",
                    () -> {
                        startDemo();
                        return Futures.done();
                    });
        }
    }

    private void startDemo() {
        layer.close();
        switchToDemo.run();
        awaitingDemo = true;
    }
}

package dev.muster.console.shell;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.action.Action;
import dev.muster.console.action.Gate;
import dev.muster.console.live.Feed;
import dev.muster.console.live.Link;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Sheets;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.DeploymentView;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.stream.Stream;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;

/** Names the deployment on every screen, and holds the lock. Production has a colour of its own. */
final class Banner extends HBox {
    private final Context context;

    Banner(Link.Kind kind, Context context, List<Action> ofTheWindow) {
        super(1.5 * Css.STEP);
        this.context = context;
        Css.styled(this, Css.BANNER).setAlignment(Pos.CENTER_LEFT);
        Label brand = Parts.text("Muster", Css.BRAND);
        brand.setGraphic(Icon.MUSTER.node());
        Label name = Parts.whole(Parts.named("deployment", Parts.text("", Css.STRONG)));
        Label tag = Parts.whole(Parts.named("link-kind", Parts.text(kind.label(), Css.TAG)));
        Label stores = Parts.named("stores", Parts.text("", Css.CAPTION));
        Stream.of(this, tag)
                .forEach(node -> node.pseudoClassStateChanged(Css.PRODUCTION, kind == Link.Kind.PRODUCTION));
        Feed<DeploymentView> deployment = context.live().deployment();
        Parts.watch(
                () -> deployment.value().ifPresent(view -> {
                    name.setText(view.name());
                    stores.setText(
                            kind == Link.Kind.DEMO
                                    ? "Simulated users on the real engine. Nothing is kept."
                                    : "Live: " + view.liveStore() + " · Durable: "
                                            + requireNonNullElse(view.durableStore(), "not attached"));
                }),
                deployment.reading());

        getChildren().addAll(brand, name, tag, stores, Parts.gap());
        if (kind.isAttached()) {
            getChildren().add(lock());
        }
        HBox window = Parts.whole(
                Parts.line(ofTheWindow.stream().map(context.buttons()::icon).toArray(Node[]::new)));
        getChildren().add(window);
    }

    private Button lock() {
        Gate gate = context.actions().gate();
        Button lock = context.buttons()
                .of(Action.show("Unlock or lock", Icon.LOCKED, () -> {
                            if (gate.locked().get()) {
                                askToUnlock(gate);
                            } else {
                                gate.lock();
                            }
                        })
                        .on("Shortcut+U"));
        Parts.watch(
                () -> {
                    lock.setText(gate.locked().get() ? "Read-only" : "Unlocked until " + Words.time(gate.until()));
                    lock.setGraphic((gate.locked().get() ? Icon.LOCKED : Icon.UNLOCKED).node());
                },
                gate.locked());
        return Parts.named("lock", lock);
    }

    private void askToUnlock(Gate gate) {
        String deployment = context.live()
                .deployment()
                .value()
                .orElseThrow(() -> new Refusal(Refusal.Code.CONFLICT, "The deployment has not been read yet."))
                .name();
        TextField name = Parts.field("unlock-name", "");
        TextField reason = Parts.field("unlock-reason", "");
        context.sheets()
                .ask(
                        "Unlock " + deployment,
                        "This console can then change the deployment, for " + Gate.LAPSES_AFTER.toMinutes()
                                + " minutes. The reason goes to the audit log with each action.",
                        "Unlock",
                        () -> {
                            gate.unlock(deployment, name.getText(), reason.getText());
                            return Futures.done();
                        },
                        Sheets.labelled("The deployment's name", name),
                        Sheets.labelled("Reason", reason));
    }
}

package dev.muster.console.shell;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.connect.Launch;
import dev.muster.console.connect.Launcher;
import dev.muster.console.connect.Launchers;
import dev.muster.console.connect.ProfileStore;
import dev.muster.console.data.Status;
import dev.muster.console.widget.Callout;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Meter;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.geometry.Insets;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** The first screen, where the user chooses the demo, a local node, a local cluster or a saved profile. */
final class StartScreen {
    private static final double WIDTH = 880;
    private static final double LAUNCHER_PIXELS = 152;
    private static final double PROGRESS_PIXELS = 160;

    private final Loop loop;
    private final Consumer<Launcher> launch;
    private final Meter progress = Widgets.withId("start-progress", new Meter());
    private final Button cancel = Widgets.unshrinkable(Widgets.withId("start-cancel", new Button("Cancel")));
    private final Callout callout = new Callout("start-status", progress, cancel);
    private final ProfileList saved;
    private final VBox choices;
    private final StackPane root;

    StartScreen(
            Launchers launchers,
            ProfileStore profiles,
            Dialogs dialogs,
            Loop loop,
            Consumer<Launcher> launch,
            Runnable onCancel,
            Runnable showHelp) {
        this.loop = loop;
        this.launch = launch;
        saved = new ProfileList(launchers.attach(), profiles, dialogs, loop, launch);
        cancel.setOnAction(event -> onCancel.run());
        progress.setMinWidth(PROGRESS_PIXELS);
        progress.setMaxWidth(PROGRESS_PIXELS);
        Label name = Widgets.text("Muster", Css.DISPLAY);
        name.setGraphic(Icon.MUSTER.node());
        name.setGraphicTextGap(2 * Css.SPACING);
        Button cluster = launcherButton(
                "cluster",
                Icon.CLUSTER,
                "Local cluster",
                launchers.canStartCluster()
                        ? "A real Redis Cluster of six servers on this machine, with two nodes and load."
                        : "Install redis-server to run a real Redis Cluster on this machine.",
                launchers::cluster);
        cluster.setDisable(!launchers.canStartCluster());

        choices = Widgets.growing(Widgets.vbox(
                Widgets.evenColumns(
                        launcherButton(
                                "demo",
                                Icon.START,
                                "Demo",
                                "Three nodes and a simulated population in real cities, on the real engine.",
                                launchers::demo),
                        launcherButton(
                                "local",
                                Icon.LOCAL,
                                "Run locally",
                                "A node for your own clients, with its addresses and a token to copy.",
                                launchers::local),
                        cluster),
                saved.root()));
        VBox column = new VBox(
                2 * Css.SPACING,
                new VBox(
                        name,
                        Widgets.hbox(
                                Widgets.text("Who is here, who is near, and why.", Css.LEAD, Css.MUTED),
                                Widgets.spacer(),
                                Widgets.link("Help and tour (F1)", showHelp))),
                choices,
                callout);
        column.setMaxSize(WIDTH, 0.68 * WIDTH);
        root = new StackPane(column);
        root.setPadding(new Insets(3 * Css.SPACING));
    }

    Region root() {
        return root;
    }

    void reset() {
        callout.setVisible(false);
        choices.setDisable(false);
        loop.when(saved.reloadAfter(() -> {}), listed -> {}, this::showFailure);
    }

    /** Shows a status. A busy one disables all the choices. */
    void show(Status status) {
        callout.show(status);
        callout.setVisible(true);
        choices.setDisable(status.tone() == Tone.BUSY);
        Widgets.setShown(cancel, false);
        Widgets.setShown(progress, false);
    }

    /** Shows work that can be cancelled. */
    void showBusy(String work) {
        show(new Status(Tone.BUSY, work + "…"));
        Widgets.setShown(cancel, true);
    }

    void showStep(Launch.Step step) {
        showBusy("Step " + step.number() + " of " + step.of() + ": " + step.text());
        progress.show((step.number() - 0.5) / step.of(), Tone.BUSY);
        Widgets.setShown(progress, true);
    }

    void showStopping() {
        show(new Status(Tone.BUSY, "Stopping what had started…"));
    }

    void showCancelled() {
        show(new Status(Tone.NEUTRAL, "Cancelled. Everything that had started has stopped."));
    }

    void showFailure(Throwable failure) {
        show(new Status(Tone.ERROR, Futures.message(failure)));
    }

    private Button launcherButton(String id, Icon icon, String title, String about, Supplier<Launcher> launcher) {
        Button button = Widgets.withId("launch-" + id, Css.styled(new Button(), Css.LAUNCHER));
        Label description = Widgets.paragraph(about, Css.MUTED);
        description.prefWidthProperty().bind(button.widthProperty().subtract(6 * Css.SPACING));
        button.setGraphic(Widgets.vbox(icon.node(), Widgets.text(title, Css.HEADING), description));
        button.setAccessibleText(title);
        button.setMinSize(0, LAUNCHER_PIXELS);
        button.setMaxSize(Double.MAX_VALUE, LAUNCHER_PIXELS);
        button.setPrefHeight(LAUNCHER_PIXELS);
        button.setOnAction(event ->
                Futures.when(Futures.attempt(() -> completedFuture(launcher.get())), launch, this::showFailure));
        return button;
    }
}

package dev.muster.console.shell;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.connect.Profiles;
import dev.muster.console.connect.Way;
import dev.muster.console.connect.Ways;
import dev.muster.console.live.Status;
import dev.muster.console.widget.Notice;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Sheets;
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

/** The ways in. */
final class StartView {
    private static final double WIDTH = 880;
    private static final double WAY_PIXELS = 152;

    private final Loop loop;
    private final Consumer<Way> enter;
    private final Notice notice = new Notice("start-status");
    private final ProfileList saved;
    private final VBox choices;
    private final StackPane root;

    StartView(Ways ways, Profiles profiles, Sheets sheets, Loop loop, Consumer<Way> enter) {
        this.loop = loop;
        this.enter = enter;
        saved = new ProfileList(ways.attaching(), profiles, sheets, loop, enter);
        Label name = Parts.text("Muster", Css.DISPLAY);
        name.setGraphic(Icon.MUSTER.node());
        name.setGraphicTextGap(2 * Css.STEP);
        Button cluster = way(
                "cluster",
                Icon.CLUSTER,
                "Local cluster",
                ways.canStartCluster()
                        ? "A real Redis Cluster of six servers on this machine, with two nodes and load."
                        : "Install redis-server to run a real Redis Cluster on this machine.",
                ways::cluster);
        cluster.setDisable(!ways.canStartCluster());

        choices = Parts.growing(Parts.stack(
                Parts.evenColumns(
                        way(
                                "demo",
                                Icon.START,
                                "Demo",
                                "Three nodes and a simulated population in real cities, on the real engine.",
                                ways::demo),
                        way(
                                "local",
                                Icon.LOCAL,
                                "Run locally",
                                "A node for your own clients, with its addresses and a token to copy.",
                                ways::local),
                        cluster),
                saved.root()));
        VBox column = new VBox(
                2 * Css.STEP,
                new VBox(name, Parts.text("Who is here, who is near, and why.", Css.LEAD, Css.MUTED)),
                choices,
                notice);
        column.setMaxSize(WIDTH, 0.68 * WIDTH);
        root = new StackPane(column);
        root.setPadding(new Insets(3 * Css.STEP));
    }

    Region root() {
        return root;
    }

    void reset() {
        notice.setVisible(false);
        choices.setDisable(false);
        loop.when(saved.reloadAfter(() -> {}), listed -> {}, this::showFailure);
    }

    /** Nothing else can be chosen while it is busy. */
    void show(Status status) {
        notice.show(status);
        notice.setVisible(true);
        choices.setDisable(status.tone() == Tone.BUSY);
    }

    void showFailure(Throwable failure) {
        show(new Status(Tone.TROUBLE, Futures.message(failure)));
    }

    private Button way(String id, Icon icon, String title, String about, Supplier<Way> way) {
        Button button = Parts.named("way-" + id, Css.styled(new Button(), Css.WAY_IN));
        Label words = Parts.paragraph(about, Css.MUTED);
        words.prefWidthProperty().bind(button.widthProperty().subtract(6 * Css.STEP));
        button.setGraphic(Parts.stack(icon.node(), Parts.text(title, Css.HEADING), words));
        button.setAccessibleText(title);
        button.setMinSize(0, WAY_PIXELS);
        button.setMaxSize(Double.MAX_VALUE, WAY_PIXELS);
        button.setPrefHeight(WAY_PIXELS);
        button.setOnAction(
                event -> Futures.when(Futures.attempt(() -> completedFuture(way.get())), enter, this::showFailure));
        return button;
    }
}

package dev.muster.console.shell;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;

import dev.muster.console.connect.Profiles;
import dev.muster.console.connect.SavedProfile;
import dev.muster.console.connect.Way;
import dev.muster.console.connect.Ways;
import dev.muster.console.live.Link;
import dev.muster.console.live.Status;
import dev.muster.console.widget.Notice;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Sheets;
import dev.muster.core.model.Futures;
import dev.muster.core.model.Loop;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.geometry.Insets;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** The ways in. */
final class StartView {
    private static final double WIDTH = 880;
    private static final double WAY_PIXELS = 168;

    private final Ways ways;
    private final Profiles profiles;
    private final Sheets sheets;
    private final Loop loop;
    private final Consumer<Way> enter;
    private final Notice notice = new Notice("start-status");
    private final VBox saved = Parts.named("profiles", Parts.stack());
    private final VBox choices;
    private final StackPane root;

    StartView(Ways ways, Profiles profiles, Sheets sheets, Loop loop, Consumer<Way> enter) {
        this.ways = ways;
        this.profiles = profiles;
        this.sheets = sheets;
        this.loop = loop;
        this.enter = enter;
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
        Button add = Parts.named("add-profile", new Button("New profile", Icon.ADD.node()));
        add.setOnAction(event -> edit(null));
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
                Parts.growing(Parts.panel(
                        Parts.line(
                                Parts.text("Attach to a deployment", Css.STRONG),
                                Parts.text("read-only until you unlock it", Css.CAPTION),
                                Parts.gap(),
                                add),
                        Parts.scrolling(saved)))));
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
        loop.when(reloadAfter(() -> {}), listed -> {}, this::showFailure);
    }

    /** Nothing else can be chosen while it is busy. */
    void show(Status status) {
        notice.show(status);
        notice.setVisible(true);
        choices.setDisable(status.tone() == Tone.BUSY);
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

    private CompletableFuture<Void> reloadAfter(Runnable change) {
        return CompletableFuture.runAsync(change)
                .thenApplyAsync(changed -> profiles.all())
                .thenAcceptAsync(
                        all -> {
                            saved.getChildren()
                                    .setAll(all.stream().map(this::row).toList());
                            if (all.isEmpty()) {
                                saved.getChildren()
                                        .add(Parts.paragraph(
                                                "No profiles yet. A profile names a deployment's Redis, and its Cassandra or data folder.",
                                                Css.MUTED));
                            }
                        },
                        loop);
    }

    private HBox row(SavedProfile profile) {
        Label tag = Parts.whole(Parts.text(Link.Kind.PRODUCTION.label(), Css.TAG));
        tag.pseudoClassStateChanged(Css.PRODUCTION, true);
        Parts.show(tag, profile.production());
        String stores = Stream.of(profile.redis(), profile.cassandra(), profile.data())
                .filter(Objects::nonNull)
                .collect(joining(" · "));
        return Parts.line(
                Parts.text(profile.name(), Css.STRONG),
                tag,
                Parts.text(stores, Css.CAPTION),
                Parts.gap(),
                button("Edit", Icon.EDIT, () -> edit(profile), Css.FLAT),
                button(
                        "Delete",
                        Icon.DELETE,
                        () -> sheets.ask(
                                "Delete " + profile.name() + "?",
                                "Only the profile goes. The deployment is not touched.",
                                "Delete",
                                () -> reloadAfter(() -> profiles.delete(profile))),
                        Css.FLAT),
                button("Attach", Icon.ATTACH, () -> enter.accept(ways.attach(profile))));
    }

    private void edit(@Nullable SavedProfile old) {
        ProfileForm form = new ProfileForm(old);
        sheets.ask(
                old == null ? "New profile" : "Edit " + old.name(),
                "A profile says where each password is, and never holds one.",
                "Save",
                () -> {
                    SavedProfile profile = form.profile();
                    return reloadAfter(() -> profiles.save(profile, old));
                },
                form.fields());
    }

    private void showFailure(Throwable failure) {
        show(new Status(Tone.TROUBLE, Futures.message(failure)));
    }

    private static Button button(String title, Icon icon, Runnable step, String... classes) {
        Button button = Parts.whole(Css.styled(new Button(title, icon.node()), classes));
        button.setOnAction(event -> step.run());
        return button;
    }
}

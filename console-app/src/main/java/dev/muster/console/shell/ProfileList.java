package dev.muster.console.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.muster.console.connect.Attaching;
import dev.muster.console.connect.Profiles;
import dev.muster.console.connect.SavedProfile;
import dev.muster.console.connect.Way;
import dev.muster.console.live.Link;
import dev.muster.console.live.Status;
import dev.muster.console.live.TypedPath;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Sheets;
import dev.muster.console.widget.StatusLabel;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** The saved profiles, and what can be done with each. */
final class ProfileList {
    private static final double CHECK_PIXELS = 280;

    private final Attaching attaching;
    private final Profiles profiles;
    private final Sheets sheets;
    private final Loop loop;
    private final Consumer<Way> enter;
    private final VBox saved = Parts.named("profiles", Parts.stack());
    private final VBox root;

    ProfileList(Attaching attaching, Profiles profiles, Sheets sheets, Loop loop, Consumer<Way> enter) {
        this.attaching = attaching;
        this.profiles = profiles;
        this.sheets = sheets;
        this.loop = loop;
        this.enter = enter;
        root = Parts.growing(Parts.panel(
                Parts.line(
                        Parts.text("Attach to a deployment", Css.STRONG),
                        Parts.text("read-only until you unlock it", Css.CAPTION),
                        Parts.gap(),
                        button("Import", Icon.IMPORT, this::importFile, Css.FLAT),
                        Parts.named("add-profile", button("New profile", Icon.ADD, () -> edit(null)))),
                Parts.scrolling(saved)));
    }

    Region root() {
        return root;
    }

    CompletableFuture<Void> reloadAfter(Runnable change) {
        return CompletableFuture.runAsync(change)
                .thenApplyAsync(changed -> profiles.all())
                .thenAcceptAsync(
                        all -> {
                            saved.getChildren()
                                    .setAll(all.stream().map(this::row).toList());
                            if (all.isEmpty()) {
                                saved.getChildren()
                                        .add(Parts.paragraph(
                                                "No profiles yet. A profile names a deployment's stores, or the URL of one of its nodes.",
                                                Css.MUTED));
                            }
                        },
                        loop);
    }

    private HBox row(SavedProfile profile) {
        Label tag = Parts.whole(Parts.text(Link.Kind.PRODUCTION.label(), Css.TAG));
        tag.pseudoClassStateChanged(Css.PRODUCTION, true);
        Parts.show(tag, profile.production());
        String addresses = Stream.of(profile.url(), profile.redis(), profile.cassandra(), profile.data())
                .filter(Objects::nonNull)
                .collect(joining(" · "));
        Label where = Parts.text(
                profile.addressProblem().isPresent() ? "Its address may hold a password. Edit it." : addresses,
                Css.CAPTION);
        where.setPrefWidth(0);
        where.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(where, Priority.ALWAYS);
        return Parts.line(
                Parts.text(profile.name(), Css.STRONG),
                tag,
                where,
                new HBox(
                        button("Edit", Icon.EDIT, () -> edit(profile), Css.FLAT),
                        button(
                                "Export",
                                Icon.EXPORT,
                                () -> sheets.askToSave(
                                        "Export " + profile.name(),
                                        "The file holds no password or token.",
                                        "muster-profile.json",
                                        () -> Profiles.export(profile).getBytes(UTF_8),
                                        file -> {}),
                                Css.FLAT),
                        button(
                                "Delete",
                                Icon.DELETE,
                                () -> sheets.ask(
                                        "Delete " + profile.name() + "?",
                                        "Only the profile goes. The deployment is not touched.",
                                        "Delete",
                                        () -> reloadAfter(() -> profiles.delete(profile))),
                                Css.FLAT),
                        button(
                                "Check",
                                Icon.GOOD,
                                () -> sheets.askForSecrets(
                                        "Check " + profile.name(),
                                        "Check",
                                        attaching.to(profile).asks(),
                                        typed -> check(profile, typed)),
                                Css.FLAT)),
                button("Attach", Icon.ATTACH, () -> enter.accept(attaching.to(profile))));
    }

    private void check(SavedProfile profile, Map<String, String> typed) {
        VBox lines = Parts.named("check", Parts.stack(line(new Status(Tone.BUSY, "Trying each server…"))));
        ScrollPane scrolling = Parts.scrolling(lines);
        scrolling.setPrefHeight(CHECK_PIXELS);
        sheets.tell(
                "Connection check",
                "If a server announces an address that this machine cannot reach, give the profile an address map.",
                "Edit the profile",
                () -> {
                    edit(profile);
                    return Futures.done();
                },
                scrolling);
        loop.when(
                CompletableFuture.supplyAsync(() -> attaching.check(profile, typed)),
                servers -> lines.getChildren()
                        .setAll(servers.stream()
                                .map(server -> line(
                                        server.problem() == null
                                                ? new Status(Tone.GOOD, server.server() + " answers.")
                                                : new Status(Tone.TROUBLE, server.server() + ": " + server.problem())))
                                .toList()),
                failure -> lines.getChildren().setAll(line(new Status(Tone.TROUBLE, Futures.message(failure)))));
    }

    private void edit(@Nullable SavedProfile old) {
        ProfileForm form = new ProfileForm(old);
        sheets.ask(
                old == null ? "New profile" : "Edit " + old.name(),
                "A profile says where each secret is, and never holds one.",
                "Save",
                () -> {
                    SavedProfile profile = form.profile().of(old == null ? null : old.deployment());
                    return reloadAfter(() -> profiles.save(profile, old));
                },
                form.fields());
    }

    private void importFile() {
        TextField file = Parts.field("file", "~/muster-profile.json");
        sheets.ask(
                "Import profiles",
                "From a file that a console exported. Check where each one says its secrets are before you attach.",
                "Import",
                () -> {
                    Path path = TypedPath.of(file.getText().strip());
                    return reloadAfter(() -> profiles.addAll(path));
                },
                Sheets.labelled("File", file));
    }

    private static StatusLabel line(Status status) {
        StatusLabel label = new StatusLabel();
        label.setWrapText(true);
        label.setMinHeight(Region.USE_PREF_SIZE);
        label.show(status);
        return label;
    }

    private static Button button(String title, Icon icon, Runnable step, String... classes) {
        Button button = Parts.whole(Css.styled(new Button(title, icon.node()), classes));
        button.setOnAction(event -> step.run());
        return button;
    }
}

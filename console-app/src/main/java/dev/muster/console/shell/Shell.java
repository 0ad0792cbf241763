package dev.muster.console.shell;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.console.action.Action;
import dev.muster.console.connect.Profiles;
import dev.muster.console.connect.SavedProfile;
import dev.muster.console.connect.Way;
import dev.muster.console.connect.Ways;
import dev.muster.console.live.Link;
import dev.muster.console.live.Status;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Sheets;
import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.Unavailable;
import dev.muster.maps.Atlas;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Theme;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import javafx.scene.Scene;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves the window between the start screen and an open deployment, and stops whatever each one started. */
public final class Shell {
    private static final Logger LOG = LoggerFactory.getLogger(Shell.class);

    /** Opening and closing block, and one must end before the next begins, since both may want the same folder or port. */
    private final Executor inTurn = Executors.newSingleThreadExecutor(DaemonThreads.named("connect"));

    private final Stage stage;
    private final Scene scene;
    private final Profiles profiles;
    private final Opening opening;
    private final Loop loop;
    private final Sheets sheets;
    private final StartView start;
    private final CompletableFuture<Atlas> atlas = CompletableFuture.supplyAsync(Atlas::load);
    private CompletableFuture<Link> link = failedFuture(new Unavailable("Nothing is open."));
    private @Nullable Workspace workspace;

    private Theme theme;

    public Shell(Stage stage, Scene scene, Ways ways, Profiles profiles, Opening opening, Loop loop) {
        this.stage = stage;
        this.scene = scene;
        this.profiles = profiles;
        this.opening = opening;
        this.loop = loop;
        theme = opening.theme();
        sheets = Parts.named("window", new Sheets(loop));
        start = new StartView(ways, profiles, sheets, loop, this::enter);
        showStart();
        // The way in comes before the theme, so that the two load side by side.
        if (opening.way() != null) {
            enter(opening.way());
        }
        Futures.when(atlas, loaded -> {}, failure -> LOG.error("The basemap did not load", failure));
        theme.applyTo(scene);
        scene.setRoot(sheets);
        scene.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (workspace != null
                    && !sheets.isAsking()
                    && workspace
                            .actions()
                            .runShortcut(keys -> KeyCombination.valueOf(keys).match(event))) {
                event.consume();
            }
        });
        stage.setScene(scene);
    }

    /** Completes when everything that the console started has stopped. */
    public CompletableFuture<Void> close() {
        stage.hide();
        return closeLink();
    }

    private void enter(Way way) {
        sheets.askForSecrets(way.progress(), "Attach", way.asks(), typed -> open(way, typed));
    }

    private void open(Way way, Map<String, String> passwords) {
        start.show(new Status(Tone.BUSY, way.progress() + "…"));
        link = CompletableFuture.supplyAsync(() -> way.open(passwords), inTurn);
        loop.when(link, opened -> showIfExpected(way, passwords, opened), failure -> {
            LOG.warn("{} failed: {}", way.progress(), Futures.message(failure));
            start.showFailure(failure);
        });
    }

    /** If the deployment cannot be read yet, as with a token that has expired, it is checked when it first is. */
    private void showIfExpected(Way way, Map<String, String> passwords, Link opened) {
        if (way.profile() == null) {
            showWorkspace(opened);
            return;
        }
        loop.when(
                opened.inspector().deployment(),
                found -> {
                    if (isExpected(way, passwords, found.stamp())) {
                        showWorkspace(opened);
                    }
                },
                unread -> loop.when(
                        showWorkspace(opened).identified(),
                        found -> isExpected(way, passwords, found.stamp()),
                        neverFails -> {}));
    }

    /** On another deployment a profile's name and colour would mislead, so the console detaches and asks. */
    private boolean isExpected(Way way, Map<String, String> passwords, Deployment found) {
        SavedProfile profile = requireNonNull(way.profile());
        Optional<Deployment> last = profile.lastLedElsewhereThan(found);
        if (last.isEmpty()) {
            Futures.when(
                    CompletableFuture.runAsync(() -> profiles.remember(profile, found), inTurn),
                    saved -> {},
                    failure -> LOG.warn("The profile will not remember its deployment. {}", Futures.message(failure)));
            return true;
        }
        leave();
        sheets.ask(
                "Attach to another deployment?",
                "The address in the profile " + profile.name() + " leads somewhere else than it did.",
                "Attach to " + found.name(),
                () -> {
                    open(way.to(found), passwords);
                    return Futures.done();
                },
                Sheets.labelled("Before", Parts.paragraph(last.get().label())),
                Sheets.labelled("Now", Parts.paragraph(found.label(), Css.STRONG)));
        return false;
    }

    private Workspace showWorkspace(Link opened) {

        Action switchTheme = Action.show("Switch theme", Icon.THEME, () -> {
            theme = theme.other();
            theme.applyTo(scene);
        });
        Action leave = Action.show(opened.kind().isAttached() ? "Detach" : "Stop and leave", Icon.LEAVE, this::leave);
        workspace = new Workspace(opened, loop, sheets, atlas, List.of(switchTheme.on("Shortcut+Shift+T"), leave));
        stage.setTitle("Muster: " + opened.kind().label());
        sheets.setContent(workspace.root());
        loop.when(
                workspace.replaced(),
                refusal -> {
                    leave();
                    start.show(new Status(Tone.TROUBLE, "The console has detached. " + refusal.getMessage()));
                },
                neverFails -> {});
        if (opening.user() != null) {
            workspace.go(ScreenName.USERS, opening.user().value());
        }
        workspace.go(opening.screen(), "");
        return workspace;
    }

    private void leave() {
        Futures.when(closeLink(), closed -> {}, failure -> LOG.warn("Could not stop cleanly", failure));
        showStart();
    }

    private void showStart() {
        stage.setTitle("Muster");
        start.reset();
        sheets.setContent(start.root());
    }

    private CompletableFuture<Void> closeLink() {
        if (workspace != null) {
            workspace.close();
            workspace = null;
        }
        CompletableFuture<Link> last = link;
        return CompletableFuture.runAsync(
                () -> {
                    if (!last.isCompletedExceptionally()) {
                        last.join().close();
                    }
                },
                inTurn);
    }
}

package dev.muster.console;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.connect.Launcher;
import dev.muster.console.connect.Launchers;
import dev.muster.console.connect.ProfileStore;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.shell.Shell;
import dev.muster.console.shell.StartupOptions;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Dropdown;
import dev.muster.core.auth.Secret;
import dev.muster.core.auth.TokenSigner;
import dev.muster.core.cli.Muster;
import dev.muster.core.cli.SettingFlags;
import dev.muster.core.cli.StoreFlags;
import dev.muster.core.local.TempFolder;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Closer;
import dev.muster.core.node.Secrets;
import dev.muster.core.node.Settings;
import dev.muster.core.sim.ClientSocket;
import dev.muster.core.sim.JdkSocket;
import dev.muster.core.text.Json;
import dev.muster.maps.Basemap;
import dev.muster.styles.Theme;
import java.net.URI;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import javafx.application.Platform;
import javafx.event.Event;
import javafx.geometry.BoundingBox;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.Scene;
import javafx.scene.control.TableRow;
import javafx.scene.control.TextField;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseButton;
import javafx.scene.layout.StackPane;
import javafx.scene.text.Text;
import javafx.stage.PopupWindow;
import javafx.stage.Stage;
import javafx.stage.StageStyle;
import javafx.stage.Window;
import org.awaitility.Awaitility;
import org.testfx.api.FxRobot;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/**
 * Drives a console in a 1280×720 window with a simulated keyboard and mouse. Each driver has its own temporary folder.
 */
final class ConsoleDriver implements AutoCloseable {
    static final String SECRET = "a secret that only the nodes of a test know";
    static final TokenSigner SIGNER = Settings.defaults().signer(new Secret(SECRET));

    /** Loading takes a second or two, so the consoles of one process share the result. It starts with the first. */
    private static final class SharedBasemap {
        static final CompletableFuture<Basemap> LOADING = CompletableFuture.supplyAsync(Basemap::load);
    }

    @Command(name = "console")
    static final class Flags {
        @Mixin
        final StoreFlags stores = new StoreFlags();

        @Mixin
        final SettingFlags settings = new SettingFlags();
    }

    final FxRobot robot = new FxRobot();
    final Closer closer = new Closer();
    final Path folder = closer.add(TempFolder.create("console")).path();
    final ProfileStore profiles = new ProfileStore(folder.resolve("profiles.json"));
    final Launchers launchers;
    private Stage stage;
    private Shell shell;

    /** Shortens the timeouts of the nodes that it starts, so that tests wait less. */
    ConsoleDriver() {
        this(List.of("presence.debounce=100ms", "presence.grace=1s", "fleet.lease=3s"));
    }

    /** Each of the {@code settings} is written as for {@code --set}. */
    ConsoleDriver(List<String> settings) {
        Awaitility.setDefaultTimeout(ofSeconds(45));
        Awaitility.setDefaultPollInterval(ofMillis(50));
        Flags flags = new Flags();
        Map<String, String> environment = Map.of(Secrets.TOKEN_SECRET, SECRET);
        List<String> arguments = new ArrayList<>(
                List.of("console", "--data", folder.resolve("data").toString()));
        settings.forEach(setting -> arguments.addAll(List.of("--set", setting)));
        Muster.commandLine(environment, flags).parseArgs(arguments.toArray(String[]::new));
        launchers = new Launchers(flags.stores, flags.settings, environment);
    }

    /** Opens the console. With a null launcher, it opens on the start screen. */
    ConsoleDriver open(Launcher launcher, ScreenName screen, UserId user) {
        return open(launcher, screen, user, new FxLoop());
    }

    ConsoleDriver open(Launcher launcher, ScreenName screen, UserId user, Loop loop) {
        return open(new StartupOptions(launcher, screen, user, null, Theme.DARK), loop);
    }

    ConsoleDriver open(StartupOptions startup, Loop loop) {
        startToolkit();
        shell = onFx(() -> {
            stage = new Stage(StageStyle.UNDECORATED);
            Shell built = new Shell(
                    stage,
                    new Scene(new StackPane(), 1280, 720),
                    launchers,
                    profiles,
                    startup,
                    SharedBasemap.LOADING,
                    loop);
            stage.setX(0);
            stage.setY(0);
            stage.show();
            return built;
        });
        Shell opened = shell;
        closer.add(() -> onFx(opened::close).join());
        robot.targetWindow(stage);
        if (startup.launcher() != null && startup.launcher().secretsToPrompt().isEmpty()) {
            awaitText(
                    "#screen-title",
                    (startup.link() == null ? startup.screen() : startup.link().screen()).title());
        }
        return this;
    }

    Shell shell() {
        return shell;
    }

    /** Waits until the node is visible and enabled, and clicks it. A query is a CSS selector or a control's text. */
    void click(String query) {
        await().until(() -> onFx(() -> find(query)
                .filter(node -> !node.isDisabled() && node.getLayoutBounds().getWidth() > 0)
                .filter(node ->
                        !requireNonNullElse(node.getAccessibleHelp(), "").startsWith("Actions are off"))
                .isPresent()));
        WaitForAsyncUtils.waitForFxEvents();
        // The pointer jumps. TestFX would glide it there in up to 200 steps, and each may repaint the window.
        robot.robotContext()
                .getMouseRobot()
                .move(onFx(() -> robot.point(find(query).orElseThrow()).query()));
        robot.clickOn(MouseButton.PRIMARY);
    }

    void go(ScreenName screen) {
        click("#go-" + screen.word());
        awaitText("#screen-title", screen.title());
    }

    void fill(String query, String text) {
        click(query);
        robot.interact(() -> ((TextField) find(query).orElseThrow()).setText(text));
    }

    void pick(String query, String option) {
        await().until(() ->
                onFx(() -> ((Dropdown) find(query).orElseThrow()).getItems().contains(option)));
        robot.interact(() -> ((Dropdown) find(query).orElseThrow()).setValue(option));
    }

    /** Returns all the visible text under a node, joined with spaces. */
    String text(String query) {
        return onFx(() -> find(query).map(ConsoleDriver::visibleText).orElse(""));
    }

    void awaitText(String query, String... parts) {
        await().untilAsserted(() -> assertThat(text(query)).contains(parts));
    }

    /** Waits for an action's notification, and then hides all popups, so that none covers what is clicked next. */
    void awaitResult(String... parts) {
        awaitPopup(parts);
        hidePopups();
    }

    void awaitPopup(String... parts) {
        await().untilAsserted(() -> assertThat(onFx(() -> popups().stream()
                        .map(window -> visibleText(window.getScene().getRoot()))
                        .collect(joining(" "))))
                .contains(parts));
    }

    private static List<Window> popups() {
        return Window.getWindows().stream()
                .filter(window -> window instanceof PopupWindow)
                .toList();
    }

    /** Returns the text of a table's visible rows, from the top. */
    List<String> rows(String table) {
        return onFx(() -> find(table).stream()
                .flatMap(view -> view.lookupAll(".table-row-cell").stream())
                .map(row -> (TableRow<?>) row)
                .filter(row -> !row.isEmpty() && row.isVisible())
                .sorted(comparing(TableRow::getIndex))
                .map(ConsoleDriver::visibleText)
                .toList());
    }

    /** Types into the command palette, and runs the first match. */
    void runFromPalette(String text) {
        robot.push(KeyCode.SHORTCUT, KeyCode.K);
        robot.interact(() -> ((TextField) find("#palette-text").orElseThrow()).setText(text));
        robot.push(KeyCode.ENTER);
    }

    void unlock(String deployment) {
        click("#lock");
        fill("#unlock-name", deployment);
        fill("#unlock-reason", "Ticket 7");
        click("#dialog-confirm");
        awaitText("#lock", "Unlocked until");
    }

    /** Whether a button is drawn as off. Such a button still takes the focus and a click, to say why. */
    boolean isOff(String query) {
        return onFx(() -> find(query).orElseThrow().getPseudoClassStates().stream()
                .anyMatch(state -> state.getPseudoClassName().equals("off")));
    }

    void resize(double width, double height) {
        runOnFx(() -> {
            stage.setWidth(width);
            stage.setHeight(height);
        });
    }

    /** Whether all of a node is inside the window. */
    boolean isInSight(String query) {
        return onFx(() -> {
            Node node = find(query).orElseThrow();
            return new BoundingBox(0, 0, stage.getWidth(), stage.getHeight())
                    .contains(node.localToScene(node.getLayoutBounds()));
        });
    }

    void hidePopups() {
        runOnFx(() -> popups().forEach(Window::hide));
    }

    /** Delivers a key press straight to the focused control. The robot would pause after each key goes down or up. */
    void pressAtOnce(KeyCode key, boolean withShortcutKey) {
        boolean mac = System.getProperty("os.name").startsWith("Mac");
        runOnFx(() -> {
            Scene scene = stage.getScene();
            // A control handles keys only once it has a skin, which the next frame would give it.
            scene.getRoot().applyCss();
            Event.fireEvent(
                    requireNonNullElse(scene.getFocusOwner(), scene.getRoot()),
                    new KeyEvent(
                            KeyEvent.KEY_PRESSED,
                            "",
                            "",
                            key,
                            false,
                            withShortcutKey && !mac,
                            false,
                            withShortcutKey && mac));
        });
    }

    String clipboard() {
        return onFx(() -> Clipboard.getSystemClipboard().getString());
    }

    Optional<Node> find(String query) {
        return robot.from(stage.getScene().getRoot()).lookup(query).queryAll().stream()
                .filter(ConsoleDriver::isShown)
                .findFirst();
    }

    /** Says hello over a real socket, and then sends these frames, written with apostrophes for quotes. */
    ClientSocket connect(URI address, String token, String device, String... frames) {
        ClientSocket socket = JdkSocket.dialer(address).dial(new ClientSocket.Listener() {
            @Override
            public void received(String text) {}

            @Override
            public void closed(int code, String reason) {}
        });
        closer.add(socket::abort);
        socket.send(Json.write(Map.of("type", "hello", "token", token, "device", device)));
        Arrays.stream(frames).forEach(frame -> socket.send(frame.replace('\'', '"')));
        return socket;
    }

    static void startToolkit() {
        try {
            FxToolkit.registerPrimaryStage();
        } catch (TimeoutException e) {
            throw new IllegalStateException(e);
        }
    }

    static String token(String user) {
        return SIGNER.forUser(new UserId(user), ofHours(1));
    }

    static <T> T onFx(Supplier<T> step) {
        return CompletableFuture.supplyAsync(step, Platform::runLater).join();
    }

    static void runOnFx(Runnable step) {
        CompletableFuture.runAsync(step, Platform::runLater).join();
    }

    private static boolean isShown(Node node) {
        return node == null || (node.isVisible() && isShown(node.getParent()));
    }

    private static String visibleText(Node node) {
        if (node instanceof Text text) {
            return text.getText();
        }
        return node instanceof Parent parent
                ? parent.getChildrenUnmodifiable().stream()
                        .filter(Node::isVisible)
                        .map(ConsoleDriver::visibleText)
                        .filter(text -> text != null && text.matches("(?s).*[^\\p{Co}\\s].*"))
                        .collect(joining(" "))
                : "";
    }

    @Override
    public void close() {
        closer.close();
        Formats.useZone(ZoneId.of("UTC"));
    }
}

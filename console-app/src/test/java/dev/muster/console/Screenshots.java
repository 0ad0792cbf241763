package dev.muster.console;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.console.connect.SavedProfile;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.widget.PngSnapshot;
import dev.muster.core.auth.Role;
import dev.muster.core.drills.Drill;
import dev.muster.core.model.State;
import dev.muster.core.ops.UserReport;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.sim.Lab;
import dev.muster.core.sim.SocketLoad;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javafx.geometry.Point2D;
import javafx.scene.input.KeyCode;
import javax.imageio.ImageIO;
import org.awaitility.Awaitility;
import org.testfx.util.WaitForAsyncUtils;

/**
 * Takes the manual's pictures by driving the real console, first on the demo and then attached to a local cluster. {@code
 * scripts/screenshots} runs it. Before each picture it waits until the screen shows what the manual says that it shows.
 */
final class Screenshots {
    /** Every picture in {@code docs/images}. */
    enum Picture {
        WORLD,
        CITY,
        MATCH,
        TOUR,
        OVERVIEW,
        INCIDENT,
        FORECAST,
        USERS,
        TIMELINE,
        SWEEPS,
        ERASE,
        DRAIN;

        String fileName() {
            return name().toLowerCase(Locale.ROOT) + ".png";
        }
    }

    /** How long the simulated users run before and after an incident, so that the charts have something to show. */
    private static final Duration CHART_HISTORY = ofSeconds(40);

    /** A spot with no control under it, so that nothing in a picture is highlighted by the pointer. */
    private static final Point2D POINTER_REST = new Point2D(80, 600);

    private final Path folder;
    private final Set<Picture> missing = EnumSet.allOf(Picture.class);

    private Screenshots(Path folder) {
        this.folder = folder;
    }

    /** The one argument is the folder to write to. */
    public static void main(String... arguments) {
        // JavaFX's threads would keep the process alive after a failure.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        Screenshots screenshots = new Screenshots(Path.of(arguments[0]));
        screenshots.ofTheMap();
        screenshots.onTheDemo();
        screenshots.onALocalCluster();
        if (!screenshots.missing.isEmpty()) {
            throw new IllegalStateException("No step takes " + screenshots.missing + ".");
        }
        System.exit(0);
    }

    private void ofTheMap() {
        try (ConsoleDriver console = consoleWithDefaults()) {
            new MapScreenshots(console, picture -> take(console, picture)).takeAll();
        }
    }

    private void onTheDemo() {
        try (ConsoleDriver console = consoleWithDefaults()) {
            console.open(console.launchers.demo(), ScreenName.OVERVIEW, null);
            letChartsFill();
            overviewAfterANodeDies(console);
            incidentOfAStallingNode(console);
            forecastForAStadium(console);
        }
    }

    private void onALocalCluster() {
        try (ConsoleDriver console = consoleWithDefaults()) {
            Lab lab = console.closer.add(Lab.start(SocketLoad.USERS));

            SavedProfile profile = SavedProfile.direct(
                    "lab", lab.stores().redis(), lab.stores().folder().path().toString());
            console.open(console.launchers.attach().forProfile(profile), ScreenName.OVERVIEW, null);
            console.awaitText("#health", "Healthy: 2 nodes");
            letChartsFill();
            console.unlock("lab");

            String user = verdictOnAUser(console, lab);
            timelineOfAFailover(console, lab);
            sweepsOfTheFailedSlots(console);
            receiptOfAnErasure(console, user);
            drainedNode(console);
        }
    }

    private void overviewAfterANodeDies(ConsoleDriver console) {
        runDrill(console, "Kill a node");
        console.go(ScreenName.OVERVIEW);
        console.awaitText("#recent", "demo-2 went silent");
        console.awaitText("#health", "demo-2 has gone silent");
        take(console, Picture.OVERVIEW);
        console.awaitText("#health", "Healthy: 3 nodes");
    }

    private void incidentOfAStallingNode(ConsoleDriver console) {
        console.go(ScreenName.INCIDENTS);
        console.awaitText("#incident-summary", "Over.");
        runDrill(console, "Stall a node");
        letChartsFill();
        console.go(ScreenName.INCIDENTS);
        console.awaitText("#incident-summary", "Open.", "demo-3 stalled");
        console.awaitText("#incident-hurt", "demo-3");
        take(console, Picture.INCIDENT);
        console.go(ScreenName.OVERVIEW);
        console.awaitText("#health", "Healthy: 3 nodes");
    }

    private void forecastForAStadium(ConsoleDriver console) {
        runDrill(console, "Match day");
        console.click("#watch-match-day");
        console.awaitText("#cell-title", "Cell gcw25");
        console.click("Forecast");
        console.awaitText("#crowd-people", "50,000");
        console.awaitText("#cell-facts", "Policy direct");
        console.awaitText("#adoption", "adopted by 3 of 3 nodes");
        take(console, Picture.FORECAST);
    }

    /** Returns the user that it chose: the first user in Manchester who is online and shares a position. */
    private String verdictOnAUser(ConsoleDriver console, Lab lab) {
        ApiClient api = api(lab, Role.OPERATOR);
        String user = IntStream.rangeClosed(1, 50)
                .mapToObj(number -> api.get("/v1/ops/users/manchester-" + number, UserReport.class)
                        .join())
                .filter(report -> report.stored() == State.ONLINE
                        && report.sharing() != null
                        && report.sharing().positionAt() != null)
                .findFirst()
                .orElseThrow()
                .user()
                .value();
        String friend = api(lab, Role.SERVICE)
                .get("/v1/users/" + user + "/friends", JsonNode.class)
                .join()
                .at("/friends/0")
                .asText();
        console.runFromPalette(user);
        console.awaitText("#verdict-kind", "live");
        console.fill("#viewer", friend);
        console.robot.push(KeyCode.ENTER);
        console.awaitText("#seen-by", "Shows as");
        console.awaitText("#user-events", "Heartbeat");
        take(console, Picture.USERS);
        return user;
    }

    private void timelineOfAFailover(ConsoleDriver console, Lab lab) {
        lab.drills().start(Drill.FAIL_SHARD).join();
        console.go(ScreenName.TIMELINE);
        console.fill("#range", "3m");
        console.pressAtOnce(KeyCode.ENTER, false);
        console.awaitText("#event-summary", "Failover at", "slots 5461–10921");
        letChartsFill();
        take(console, Picture.TIMELINE);
    }

    private void sweepsOfTheFailedSlots(ConsoleDriver console) {
        console.click("#dry-run-slots");
        console.awaitResult("Dry run: done");
        console.pick("#sweep-intensity", "Low: 2,000 keys/s");
        console.click("#apply");
        console.awaitResult("Apply repairs: done");
        console.click("#dry-run");
        console.awaitResult("Dry run: done");
        take(console, Picture.SWEEPS);
    }

    private void receiptOfAnErasure(ConsoleDriver console, String user) {
        console.runFromPalette(user);
        console.awaitText("#privacy", "Friends");
        console.click("Erase…");
        console.awaitText("#inventory", "Friendships");
        console.fill("#erase-confirm", user);
        console.click("#dialog-confirm");
        console.awaitResult("Erase: done");
        console.awaitText("#receipt", "0 after");
        take(console, Picture.ERASE);
        console.click("Close");
    }

    private void drainedNode(ConsoleDriver console) {
        console.go(ScreenName.NODES);
        console.click("lab-2");
        console.click("#drain");
        console.click("#dialog-confirm");
        console.awaitResult("Drain lab-2: done");
        console.awaitText("#node-facts", "Safe to stop", "Remaining 0", "On their way 0");
        take(console, Picture.DRAIN);
    }

    /** Returns a console whose nodes have the default settings, and which waits long enough for them. */
    private static ConsoleDriver consoleWithDefaults() {
        ConsoleDriver console = new ConsoleDriver(List.of());
        Awaitility.setDefaultTimeout(ofMinutes(2));
        return console;
    }

    private static ApiClient api(Lab lab, Role role) {
        return new ApiClient(
                lab.nodes().get(0).api().toString(), lab.signer().forRole(role, "screenshots", ofHours(1)));
    }

    private static void runDrill(ConsoleDriver console, String title) {
        console.go(ScreenName.DRILLS);
        console.click(title);
        console.awaitResult(title + ": done");
    }

    private static void letChartsFill() {
        WaitForAsyncUtils.sleep(CHART_HISTORY.toSeconds(), TimeUnit.SECONDS);
    }

    /** Writes the window without an alpha channel, which makes the file smaller. */
    private void take(ConsoleDriver console, Picture picture) {
        console.robot.moveTo(POINTER_REST);
        byte[] png = ConsoleDriver.onFx(
                        () -> PngSnapshot.take(console.find("#window").orElseThrow()))
                .get();
        Path file = folder.resolve(picture.fileName());
        try {
            BufferedImage window = ImageIO.read(new ByteArrayInputStream(png));
            BufferedImage opaque = new BufferedImage(window.getWidth(), window.getHeight(), BufferedImage.TYPE_INT_RGB);
            opaque.createGraphics().drawImage(window, 0, 0, null);
            ImageIO.write(opaque, "png", file.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        missing.remove(picture);
        System.out.println("Wrote " + file);
    }
}

package dev.muster.console;

import static org.awaitility.Awaitility.await;

import dev.muster.console.Screenshots.Picture;
import dev.muster.console.screen.ScreenName;
import dev.muster.maps.Bounds;
import dev.muster.maps.MapView;
import java.util.function.Consumer;
import javafx.scene.input.KeyCode;

/** The steps of {@link Screenshots} that show the map and the tour, on a demo with its simulated week. */
record MapScreenshots(ConsoleDriver console, Consumer<Picture> take) {
    private static final Bounds PARIS = Bounds.around(48.8625, 2.338, 3.1);
    private static final Bounds OLD_TRAFFORD_TO_THE_CENTRE = Bounds.around(53.468, -2.2715, 2.2);

    void takeAll() {
        console.open(console.launchers.demo(), ScreenName.MAP, null);
        console.awaitText("#stores", "is simulated");
        console.click("#replay-day");
        console.awaitText("#replay-about", "Busiest cell");
        takeSettled(Picture.WORLD);
        parisAsASurface();
        lastNightsCrowd();
        phoneInATunnel();
    }

    private void parisAsASurface() {
        console.runFromPalette("Switch theme");
        show(PARIS, "u09");
        console.click("#show-smooth");
        console.click("#fit-colours");
        takeSettled(Picture.CITY);
        console.click("#fit-colours");
        console.click("#show-grid");
        console.runFromPalette("Switch theme");
    }

    /** Steps from the start of the day to the first moment at which the stadium has the busiest cell by far. */
    private void lastNightsCrowd() {
        show(OLD_TRAFFORD_TO_THE_CENTRE, "gcw2");
        console.robot.interact(() -> console.find("#scrubber").orElseThrow().requestFocus());
        console.pressAtOnce(KeyCode.HOME, false);
        await().until(() -> {
            console.pressAtOnce(KeyCode.RIGHT, false);
            console.robot.interact(
                    () -> console.find("#hottest").orElseThrow().getParent().layout());
            return console.rows("#hottest").get(0).matches(".*Old Trafford ([2-9]\\d\\d|\\d,\\d+)");
        });
        console.click("#fit-colours");
        console.awaitText("#freshness", "Replay");
        takeSettled(Picture.MATCH);
    }

    private void phoneInATunnel() {
        console.pressAtOnce(KeyCode.F1, false);
        console.click("Take the tour");
        console.awaitText("#tour-status", "as online");
        console.awaitText("#left-phone-chat", "match");
        console.click("#tour-next");
        console.awaitText("#left-phone-lease", "offline in 6 s");
        take.accept(Picture.TOUR);
    }

    /** Waits for the area's finest cells. */
    private void show(Bounds area, String geohash) {
        ConsoleDriver.runOnFx(() -> map().show(area));
        await().until(() ->
                console.rows("#hottest").stream().anyMatch(row -> row.startsWith(geohash) && row.indexOf(' ') == 7));
    }

    private void takeSettled(Picture picture) {
        await().until(() -> ConsoleDriver.onFx(map().settledProperty()::get));
        take.accept(picture);
    }

    private MapView map() {
        return (MapView) console.find("#map").orElseThrow();
    }
}

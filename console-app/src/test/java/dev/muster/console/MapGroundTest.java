package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.screen.ScreenName;
import dev.muster.maps.MapView;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import javafx.geometry.Bounds;
import javafx.scene.Group;
import javafx.scene.Node;
import javafx.scene.input.KeyCode;
import javafx.scene.paint.Color;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Tests the map's search, labels, credits and tile files, on the node of "Run locally". */
class MapGroundTest {
    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver();

    @Test
    void searchLeadsToLabelledStreetsAndAFileOfTilesIsShownAndRemembered() throws IOException, SQLException {
        openMap();
        console.fill("#place", "qqzz");
        console.robot.push(KeyCode.ENTER);
        console.awaitText("#place-not-found", "Not found: qqzz");

        console.fill("#place", "gare du nord");
        console.awaitPopup("Gare du Nord (station), Paris");
        console.robot.push(KeyCode.ENTER);
        console.awaitText("#map", "Gare du Nord", "© OpenMapTiles © OpenStreetMap contributors", "GeoNames");
        console.hidePopups();
        await().until(() -> ConsoleDriver.onFx(() -> map().settledProperty().get()));
        List<Bounds> boxes = ConsoleDriver.onFx(this::levelLabelsAndControls);
        assertThat(boxes)
                .hasSizeGreaterThan(6)
                .allSatisfy(box -> assertThat(boxes).filteredOn(box::intersects).hasSize(1));

        Path file = greenTileOfBerlin();
        console.click("Streets…");
        console.fill("#tiles-address", file.toString());
        console.click("#dialog-confirm");
        console.awaitText("#map-credit", "Tiles of a file");
        await().until(this::centreOfMap, Color.LIME::equals);

        Files.delete(file);
        console.runFromPalette("Stop and leave");
        console.click("#launch-local");
        console.go(ScreenName.MAP);
        console.awaitText("#map-credit", "Street tiles are off. There is no file " + file);
    }

    private void openMap() {
        console.open(null, ScreenName.MAP, null).click("#launch-local");
        console.awaitText("#map-credit", "Natural Earth");
    }

    private MapView map() {
        return (MapView) console.find("#map").orElseThrow();
    }

    private List<Bounds> levelLabelsAndControls() {
        Stream<Node> labels = ((Group) map().lookup("#map-labels"))
                .getChildren().stream().filter(label -> label.isVisible() && label.getRotate() == 0);
        return Stream.concat(
                        labels,
                        Stream.of("#place", "#map-legend", "#map-credit")
                                .map(id -> console.find(id).orElseThrow()))
                .map(node -> node.localToScene(node.getLayoutBounds()))
                .toList();
    }

    private Color centreOfMap() {
        return ConsoleDriver.onFx(() -> map().snapshot(null, null)
                .getPixelReader()
                .getColor((int) map().getWidth() / 2, (int) map().getHeight() / 2));
    }

    private Path greenTileOfBerlin() throws IOException, SQLException {
        BufferedImage picture = new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB);
        picture.setRGB(0, 0, 0x00ff00);
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        ImageIO.write(picture, "png", png);
        Path file = console.folder.resolve("berlin.mbtiles");
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = database.createStatement()) {
            statement.executeUpdate("""
                    CREATE TABLE metadata (name, value);
                    CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data);
                    INSERT INTO metadata VALUES ('attribution', 'Tiles of a file');
                    INSERT INTO tiles VALUES (10, 550, 688, x'%s');
                    """.formatted(HexFormat.of().formatHex(png.toByteArray())));
        }
        return file;
    }
}

package dev.muster.maps;

import java.nio.IntBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import javafx.application.Platform;
import javafx.geometry.Rectangle2D;
import javafx.scene.Group;
import javafx.scene.image.ImageView;
import javafx.scene.image.PixelBuffer;
import javafx.scene.image.PixelFormat;
import javafx.scene.image.WritableImage;

/**
 * Puts a frame together from parts that were made in the background. All but the text goes into one image, because
 * without a GPU each further layer that JavaFX blends costs several milliseconds.
 */
final class MapRenderer extends Group {
    private final Basemap basemap;
    private final Runnable onChange;
    private final ImageView image = new ImageView();
    private final LabelLayer labels = new LabelLayer();
    private final BackgroundValue<LabelChooser.Input, List<MapLabel>> names;
    private final BackgroundValue<HeatCells, HeatSurface> surface;
    private final AtomicBoolean tileAnnounced = new AtomicBoolean();
    private final Runnable onTileDrawn = this::announceTile;
    private Picture frame = new Picture(1, 1);
    private PixelBuffer<IntBuffer> shown = buffer(frame);
    private boolean groundComplete;

    /** {@code onChange} is run on the JavaFX thread whenever another frame would show more. */
    MapRenderer(Basemap basemap, Runnable onChange) {
        this.basemap = basemap;
        this.onChange = onChange;
        names = new BackgroundValue<>(
                basemap.contentThread, (input, view) -> new LabelChooser(basemap, view).choose(input), onChange);
        surface = new BackgroundValue<>(basemap.contentThread, HeatSurface::new, onChange);
        image.setSmooth(false);
        getChildren().addAll(image, labels);
        setManaged(false);
        setAutoSizeChildren(false);
        setMouseTransparent(true);
    }

    /**
     * Draws a frame. {@code density} is the number of screen pixels for each pixel of the view, and {@code covered} are
     * the places where controls hide it. Returns whether nothing was left to wait for.
     */
    boolean draw(MapContent content, Viewport view, boolean zooming, double density, List<Rectangle2D> covered) {
        Viewport pixels = view.atDensity(density);
        resizeFrame(pixels, density);
        TileCache.Style style = new TileCache.Style(content.colors(), density);
        groundComplete = new GroundLayer(basemap.tiles, style, onTileDrawn).draw(frame, pixels, zooming);
        StreetLayer streets = content.streets();
        boolean onTiles = streets != null && streets.draw(frame, pixels, density, zooming);

        ColorRamp ramp = ColorRamp.on(content.colors());
        if (content.smooth()) {
            surface.get(content.heat(), view).ifPresent(made -> made.draw(frame, pixels, density, ramp));
        } else {
            surface.forget();
            content.heat().draw(frame, pixels, density, ramp);
        }
        List<MapLabel> candidates = names.get(new LabelChooser.Input(content.heat(), content.overlay(), !onTiles), view)
                .orElse(List.of());
        new MarkPainter(frame, pixels, density, content.colors())
                .draw(content, labels.place(content, candidates, view, covered));
        // The frame is copied only when whole, because JavaFX may still be reading the last one on its own thread.
        shown.updateBuffer(whole -> {
            whole.getBuffer().put(0, frame.pixels());
            return null;
        });
        if (!labels.isComplete()) {
            onChange.run();
        }
        return groundComplete && labels.isComplete() && !names.isWorking() && !surface.isWorking();
    }

    /** Tiles that were drawn ahead of need, outside the view, cause no frame. */
    private void announceTile() {
        if (tileAnnounced.compareAndSet(false, true)) {
            Platform.runLater(() -> {
                tileAnnounced.set(false);
                if (!groundComplete) {
                    onChange.run();
                }
            });
        }
    }

    private void resizeFrame(Viewport pixels, double density) {
        int width = (int) Math.ceil(pixels.width());
        int height = (int) Math.ceil(pixels.height());
        if (image.getImage() == null || frame.width() != width || frame.height() != height) {
            frame = new Picture(width, height);
            shown = buffer(frame);
            image.setImage(new WritableImage(shown));
        }
        image.setFitWidth(width / density);
        image.setFitHeight(height / density);
    }

    private static PixelBuffer<IntBuffer> buffer(Picture like) {
        return new PixelBuffer<>(
                like.width(),
                like.height(),
                IntBuffer.allocate(like.width() * like.height()),
                PixelFormat.getIntArgbPreInstance());
    }
}

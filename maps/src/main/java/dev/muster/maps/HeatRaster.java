package dev.muster.maps;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import javafx.scene.image.ImageView;
import javafx.scene.image.PixelBuffer;
import javafx.scene.image.PixelFormat;
import javafx.scene.image.WritableImage;
import javafx.scene.paint.Color;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/**
 * Draws the rectangular heat shapes straight into a pixel buffer, because a canvas is too slow for thousands of them in
 * each frame.
 */
final class HeatRaster extends ImageView {
    /** A projected box, and its colour as premultiplied ARGB. */
    private record ColoredBox(Envelope box, int color) {}

    private List<ColoredBox> boxes = List.of();
    private @Nullable MapContent lastContent;
    private @Nullable Viewport lastView;
    private PixelBuffer<IntBuffer> pixels = blank(1, 1);

    /**
     * Draws the shapes, unless nothing has changed. {@code density} is the number of screen pixels for each pixel of
     * the view.
     */
    void draw(MapContent content, Viewport view, double density) {
        if (lastContent == null || !content.hasSameShapesAs(lastContent)) {
            lastView = null;
            boxes = content.shapes().stream()
                    .filter(shape -> shape.corners().isEmpty())
                    .map(shape -> new ColoredBox(Mercator.project(shape.bounds()), premultiplied(content.color(shape))))
                    .toList();
        }
        lastContent = content;
        int width = (int) Math.ceil(view.width() * density);
        int height = (int) Math.ceil(view.height() * density);
        if (pixels.getWidth() != width || pixels.getHeight() != height) {
            pixels = blank(width, height);
            setImage(new WritableImage(pixels));
        } else if (view.equals(lastView)) {
            return;
        }
        lastView = view;
        setFitWidth(width / density);
        setFitHeight(height / density);
        pixels.updateBuffer(whole -> {
            Arrays.fill(whole.getBuffer().array(), 0);
            boxes.forEach(colored -> fill(colored, view, density));
            return null;
        });
    }

    /**
     * Fills a box, leaving a one-pixel gap between neighbours. It is at least two pixels each way, so that it stays
     * visible.
     */
    private void fill(ColoredBox colored, Viewport view, double density) {
        double left = Math.rint(view.pixelX(colored.box.getMinX()));
        double top = Math.rint(view.pixelY(colored.box.getMaxY()));
        double right = Math.max(left + 2, Math.rint(view.pixelX(colored.box.getMaxX())) - 1);
        double bottom = Math.max(top + 2, Math.rint(view.pixelY(colored.box.getMinY())) - 1);
        int[] colors = pixels.getBuffer().array();
        int width = pixels.getWidth();
        int fromX = (int) Math.max(0, left * density);
        int toX = (int) Math.min(width, right * density);
        int toY = (int) Math.min(pixels.getHeight(), bottom * density);
        for (int y = (int) Math.max(0, top * density); y < toY; y++) {
            for (int x = fromX; x < toX; x++) {
                colors[y * width + x] = over(colored.color, colors[y * width + x]);
            }
        }
    }

    /** Blends one premultiplied colour over another. For speed, each multiplication scales two channels. */
    private static int over(int upper, int lower) {
        int through = 255 - (upper >>> 24);
        int redAndBlue = ((lower & 0xff00ff) * through) >>> 8;
        int alphaAndGreen = ((lower >>> 8) & 0xff00ff) * through;
        return upper + (redAndBlue & 0xff00ff) + (alphaAndGreen & 0xff00ff00);
    }

    private static int premultiplied(Color color) {
        double alpha = color.getOpacity() * 255;
        return ((int) alpha << 24)
                | ((int) (color.getRed() * alpha) << 16)
                | ((int) (color.getGreen() * alpha) << 8)
                | (int) (color.getBlue() * alpha);
    }

    private static PixelBuffer<IntBuffer> blank(int width, int height) {
        return new PixelBuffer<>(
                width, height, IntBuffer.allocate(width * height), PixelFormat.getIntArgbPreInstance());
    }
}

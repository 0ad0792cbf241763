package dev.muster.maps;

import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.NoSuchElementException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/**
 * An image in memory, of premultiplied ARGB. Maps are drawn on these with Java2D, which unlike a JavaFX canvas works on
 * any thread, and is several times quicker when there is no GPU.
 */
record Picture(BufferedImage image) {
    private static final int MAX_TILE_PIXELS = 1024;

    Picture(int width, int height) {
        this(new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB_PRE));
    }

    /** Reads a PNG or JPEG tile. Its size is checked first, because a small file can unpack to gigabytes. */
    static Picture decodeTile(byte[] bytes) {
        try (ImageInputStream input = new MemoryCacheImageInputStream(new ByteArrayInputStream(bytes))) {
            ImageReader reader = ImageIO.getImageReaders(input).next();
            try {
                reader.setInput(input);
                if (Math.max(reader.getWidth(0), reader.getHeight(0)) > MAX_TILE_PIXELS) {
                    throw new BadMapInput("A tile is more than " + MAX_TILE_PIXELS + " pixels across.");
                }
                Picture picture = new Picture(reader.getWidth(0), reader.getHeight(0));
                picture.graphics().drawImage(reader.read(0), 0, 0, null);
                return picture;
            } finally {
                reader.dispose();
            }
        } catch (IOException | NoSuchElementException | IllegalArgumentException e) {
            throw new BadMapInput("A tile is a picture that cannot be read.");
        }
    }

    int width() {
        return image.getWidth();
    }

    int height() {
        return image.getHeight();
    }

    /** Returns the pixels themselves, row by row from the top. */
    int[] pixels() {
        return ((DataBufferInt) image.getRaster().getDataBuffer()).getData();
    }

    Graphics2D graphics() {
        Graphics2D graphics = image.createGraphics();
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
        return graphics;
    }

    /** Multiplies each channel by {@code share} 256ths. For speed, each multiplication scales two channels. */
    static int scaled(int color, int share) {
        return ((((color & 0xff00ff) * share) >>> 8) & 0xff00ff) | ((((color >>> 8) & 0xff00ff) * share) & 0xff00ff00);
    }

    /** Blends a colour over an opaque one. */
    static int over(int upper, int lower) {
        return (upper + scaled(lower, 256 - (upper >>> 24))) | 0xff000000;
    }
}

package dev.muster.maps;

import java.awt.AlphaComposite;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.locationtech.jts.geom.Envelope;

/**
 * Puts the basemap's tiles on a frame. A view that is not zooming gets tiles of exactly its scale, so that they are
 * sharp. While it zooms it gets those of whole zoom levels, stretched, because each of these serves many frames. Tiles
 * of other scales stand in for any that are not ready.
 */
record GroundLayer(TileCache cache, TileCache.Style style, Runnable onTileDrawn) {
    /** Beyond this ratio of scales, a finer stand-in would take too many tiles to cover the hole. */
    private static final double FINEST_STAND_IN = 0.24;

    /** Returns whether all the tiles that it wanted were ready. */
    boolean draw(Picture frame, Viewport view, boolean zooming) {
        double scale = zooming
                ? Tile.scaleOf((int) Math.max(0, Tile.zoomOf(view.metersPerPixel()) + 0.25))
                : view.metersPerPixel();
        Graphics2D graphics = frame.image().createGraphics();
        graphics.setComposite(AlphaComposite.Src);
        graphics.setColor(style.colors().awt(MapColors.Token.WATER));
        if (view.envelope().getHeight() > 2 * Mercator.EDGE - 2 * scale) {
            graphics.fillRect(0, 0, frame.width(), frame.height());
        }
        graphics.setRenderingHint(
                RenderingHints.KEY_INTERPOLATION,
                zooming
                        ? RenderingHints.VALUE_INTERPOLATION_NEAREST_NEIGHBOR
                        : RenderingHints.VALUE_INTERPOLATION_BILINEAR);
        graphics.setColor(style.colors().awt(MapColors.Token.LAND));
        List<Tile> wanted = Tile.covering(view.widened(1).envelope(), scale);
        List<Double> standIns = List.of();
        boolean complete = true;
        for (Tile tile : wanted) {
            Picture picture = cache.get(tile, style);
            if (picture != null) {
                draw(graphics, picture, tile.in(view));
            } else {
                standIns = complete ? standInScales(scale) : standIns;
                complete = false;
                fillHole(graphics, view, tile, standIns);
            }
        }
        graphics.dispose();
        // The tiles just outside the view come last, ready for a pan.
        List<Tile> around = zooming
                ? List.of()
                : Tile.covering(view.widened(Tile.PIXELS / 2.0).envelope(), scale);
        cache.request(Stream.concat(wanted.stream(), around.stream()).distinct().toList(), style, onTileDrawn);
        return complete;
    }

    /** Returns the scales that have tiles, the nearest to the wanted one first. */
    private List<Double> standInScales(double wanted) {
        return Arrays.stream(cache.scales(style))
                .filter(scale -> scale != wanted && scale > wanted * FINEST_STAND_IN && scale < wanted * 64)
                .boxed()
                .sorted(Comparator.comparingDouble(scale -> Math.abs(Math.log(scale / wanted))))
                .toList();
    }

    /** Gathers stand-ins until one scale covers the hole, and draws them with the nearest scale on top. */
    private void fillHole(Graphics2D graphics, Viewport view, Tile missing, List<Double> scales) {
        Envelope area = missing.viewport().widened(-1).envelope().intersection(view.envelope());
        Deque<Map.Entry<Tile, Picture>> found = new ArrayDeque<>();
        boolean covered = area.isNull();
        for (int i = 0; i < scales.size() && !covered; i++) {
            covered = true;
            for (Tile tile : Tile.covering(area, scales.get(i))) {
                Picture picture = cache.get(tile, style);
                if (picture == null) {
                    covered = false;
                } else {
                    found.push(Map.entry(tile, picture));
                }
            }
        }
        Rectangle hole = missing.in(view);
        graphics.setClip(hole);
        graphics.fill(hole);
        found.forEach(
                standIn -> draw(graphics, standIn.getValue(), standIn.getKey().in(view)));
        graphics.setClip(null);
    }

    private static void draw(Graphics2D graphics, Picture picture, Rectangle at) {
        graphics.drawImage(picture.image(), at.x, at.y, at.width, at.height, null);
    }
}

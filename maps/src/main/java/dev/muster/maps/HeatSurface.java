package dev.muster.maps;

import java.util.Arrays;
import java.util.List;
import org.locationtech.jts.geom.Envelope;

/**
 * A smooth surface through the heat's cells. It is a sum of bells, one on each cell, sampled on a grid. A plain blur
 * would flatten the peaks, so the bells' heights are corrected until the surface has each cell's own colour at that
 * cell's centre. It is made on a background thread, and never changes.
 */
final class HeatSurface {
    /** The height at which the colour ramp starts. Below it the surface fades out. The ramp spans 1. */
    private static final float FOOT = 0.3f;

    /** A bell's standard deviation, as a share of its cell's side. */
    private static final double SPREAD = 0.58;

    private static final double REACH_IN_DEVIATIONS = 3;
    private static final double SAMPLES_PER_CELL = 5;
    private static final double MIN_STEP_PIXELS = 2;
    private static final double MAX_STEP_PIXELS = 10;
    private static final double MIN_CELL_PIXELS = 8;
    private static final int CORRECTIONS = 6;
    private static final int LEVELS = 1024;

    private final Envelope area;
    private final double smallest;
    private final double step;
    private final int columns;
    private final int rows;
    private final float[] heights;

    /** One cell's bell. It is the product of one curve across and one down, which start at this column and row. */
    private static final class Bell {
        final int column;
        final int row;
        final float[] across;
        final float[] down;
        final double x;
        final double y;
        final float target;
        float height;

        Bell(double x, double y, double deviationX, double deviationY, float target) {
            this.x = x;
            this.y = y;
            this.target = target;
            column = (int) Math.ceil(x - REACH_IN_DEVIATIONS * deviationX);
            row = (int) Math.ceil(y - REACH_IN_DEVIATIONS * deviationY);
            across = curve(column - x, deviationX);
            down = curve(row - y, deviationY);
        }

        private static float[] curve(double from, double deviation) {
            float[] curve = new float[(int) (2 * REACH_IN_DEVIATIONS * deviation) + 1];
            double atTheEnd = Math.exp(-REACH_IN_DEVIATIONS * REACH_IN_DEVIATIONS / 2);
            for (int i = 0; i < curve.length; i++) {
                double deviations = (from + i) / deviation;
                curve[i] = (float) Math.max(0, Math.exp(-deviations * deviations / 2) - atTheEnd);
            }
            return curve;
        }
    }

    /** Makes the surface for one view. Pass a view with a margin, so that it serves for a pan too. */
    HeatSurface(HeatCells cells, Viewport view) {
        area = view.envelope();
        double pixel = view.metersPerPixel();
        List<HeatCells.Cell> near = cells.all().stream()
                .filter(cell -> cell.box().distance(area) <= 2 * cell.box().maxExtent())
                .toList();
        smallest = near.isEmpty() ? 0 : near.get(near.size() - 1).box().minExtent();
        step = Math.max(MIN_STEP_PIXELS * pixel, Math.min(MAX_STEP_PIXELS * pixel, smallest / SAMPLES_PER_CELL));
        columns = (int) (area.getWidth() / step) + 2;
        rows = (int) (area.getHeight() / step) + 2;
        heights = new float[columns * rows];
        List<Bell> bells = near.stream().map(cell -> bell(cell, pixel)).toList();
        // A bell that starts at half its height leaves room for its neighbours' share.
        bells.forEach(bell -> raise(bell, bell.target / 2));
        for (int pass = 0; pass < CORRECTIONS; pass++) {
            for (Bell bell : bells) {
                boolean onGrid = bell.x >= 0 && bell.y >= 0 && bell.x < columns - 1 && bell.y < rows - 1;
                float error = bell.target - (onGrid ? sample(bell.x, bell.y) : bell.height);
                raise(bell, Math.max(-bell.height, error));
            }
        }
    }

    /** Returns the position on the colour ramp at a projected point. It is below 0 where the surface fades out. */
    double positionAt(double x, double y) {
        return sample((x - area.getMinX()) / step, (area.getMaxY() - y) / step) - FOOT;
    }

    void draw(Picture frame, Viewport view, double density, ColorRamp ramp) {
        int[] colors = colors(ramp, Math.sqrt(HeatCells.strength(smallest, view, density)));
        int[] pixels = frame.pixels();
        int width = frame.width();
        double stride = view.metersPerPixel() / step;
        double left = view.pixelX(area.getMinX()) - 0.5;
        double top = view.pixelY(area.getMaxY()) - 0.5;
        int fromX = (int) Math.max(0, Math.ceil(left));
        int toX = (int) Math.min(width, left + (columns - 1) / stride - 1);
        int toY = (int) Math.min(frame.height(), top + (rows - 1) / stride - 1);
        int firstColumn = (int) ((fromX - left) * stride);
        int lastColumn = Math.min(columns - 1, (int) ((toX - left) * stride) + 1);
        int[] line = new int[columns];
        // Columns are in fixed point, with 16 bits after the point.
        int start = (int) ((fromX - left) * stride * 65_536);
        int advance = (int) (stride * 65_536);
        for (int y = (int) Math.max(0, Math.ceil(top)); y < toY; y++) {
            double row = (y - top) * stride;
            if (!interpolateRow(row, firstColumn, lastColumn, line)) {
                continue;
            }
            for (int at = y * width + fromX, end = y * width + toX, along = start; at < end; at++, along += advance) {
                int before = line[along >> 16];
                int color = colors[before + (((line[(along >> 16) + 1] - before) * (along & 0xffff)) >> 16)];
                if (color != 0) {
                    pixels[at] = Picture.over(color, pixels[at]);
                }
            }
        }
    }

    /** Fills {@code line} with the levels between two rows of the grid. Returns whether any is above nothing. */
    private boolean interpolateRow(double row, int firstColumn, int lastColumn, int[] line) {
        int above = ((int) row) * columns;
        float share = (float) (row - (int) row);
        float levelsPerUnit = (LEVELS - 1) / (1 + FOOT);
        int any = 0;
        for (int column = firstColumn; column <= lastColumn; column++) {
            float upper = heights[above + column];
            int level = (int) ((upper + (heights[above + columns + column] - upper) * share) * levelsPerUnit);
            line[column] = Math.max(0, Math.min(LEVELS - 1, level));
            any |= line[column];
        }
        return any != 0;
    }

    private static int[] colors(ColorRamp ramp, double strength) {
        int[] colors = new int[LEVELS];
        Arrays.setAll(colors, level -> {
            double height = level * (1 + FOOT) / (LEVELS - 1.0);
            double faded = Math.max(0, Math.min(1, (height / FOOT - 0.1) / 0.9));
            return Picture.scaled(
                    ramp.premultipliedAt(height - FOOT), (int) (256 * strength * faded * faded * (3 - 2 * faded)));
        });
        return colors;
    }

    private Bell bell(HeatCells.Cell cell, double pixel) {
        Envelope box = cell.box();
        // Hexagons interlock, so their centres are closer together than their boxes are wide.
        double spread = cell.corners().isEmpty() ? SPREAD : SPREAD * 0.85;
        // A cell far larger than the view would make a needlessly long curve.
        double longest = 2.0 * Math.max(columns, rows);
        return new Bell(
                (box.centre().x - area.getMinX()) / step,
                (area.getMaxY() - box.centre().y) / step,
                Math.min(longest, spread * Math.max(MIN_CELL_PIXELS * pixel, box.getWidth()) / step),
                Math.min(longest, spread * Math.max(MIN_CELL_PIXELS * pixel, box.getHeight()) / step),
                FOOT + (float) cell.position());
    }

    private void raise(Bell bell, float by) {
        bell.height += by;
        int from = Math.max(0, -bell.column);
        int to = Math.min(bell.across.length, columns - bell.column);
        for (int j = Math.max(0, -bell.row); j < Math.min(bell.down.length, rows - bell.row); j++) {
            float scale = by * bell.down[j];
            int start = (bell.row + j) * columns + bell.column;
            for (int i = from; i < to; i++) {
                heights[start + i] += scale * bell.across[i];
            }
        }
    }

    private float sample(double column, double row) {
        int at = ((int) row) * columns + (int) column;
        float across = (float) (column - (int) column);
        float upper = heights[at] + (heights[at + 1] - heights[at]) * across;
        float lower = heights[at + columns] + (heights[at + columns + 1] - heights[at + columns]) * across;
        return upper + (lower - upper) * (float) (row - (int) row);
    }
}

package dev.muster.maps;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.paint.Color;

/**
 * The heat's colours. They are modelled on plasma (Stéfan van der Walt and Nathaniel Smith, CC0), whose lightness changes steadily,
 * so that colour-blind readers can order them. More is always further from the ground: lighter on a dark map, darker on a
 * light one, and more opaque on both.
 */
@SuppressWarnings("ImmutableEnumChecker") // Its lists and colours cannot be changed.
enum ColorRamp {
    ON_DARK(0.57, 0.86, "#7b3cf5", "#c83fdc", "#ff5f8f", "#ff9847", "#ffcc33", "#fffbb0"),
    ON_LIGHT(0.6, 0.76, "#fbc02d", "#f9973f", "#e3605e", "#bb3488", "#7e03a8", "#2f0596");

    static final int STEPS = 256;

    private final List<Color> colors;

    ColorRamp(double lowestOpacity, double highestOpacity, String... stops) {
        List<Color> samples = Stream.of(stops).map(Color::web).toList();
        colors = IntStream.range(0, STEPS)
                .mapToObj(step -> {
                    double position = step / (STEPS - 1.0);
                    double along = position * (samples.size() - 1);
                    int below = Math.min((int) along, samples.size() - 2);
                    Color color = samples.get(below).interpolate(samples.get(below + 1), along - below);
                    double opacity = lowestOpacity + (highestOpacity - lowestOpacity) * position;
                    return Color.color(color.getRed(), color.getGreen(), color.getBlue(), opacity);
                })
                .toList();
    }

    static ColorRamp on(MapColors ground) {
        return ground.isDark() ? ON_DARK : ON_LIGHT;
    }

    /** Returns the translucent colour for a position from 0 to 1. */
    Color at(double position) {
        return colors.get(step(position));
    }

    /** Returns the same as premultiplied ARGB. */
    int premultipliedAt(double position) {
        Color color = at(position);
        double alpha = Math.floor(color.getOpacity() * 255);
        return ((int) alpha << 24)
                | ((int) (color.getRed() * alpha) << 16)
                | ((int) (color.getGreen() * alpha) << 8)
                | (int) (color.getBlue() * alpha);
    }

    private static int step(double position) {
        return (int) (Math.max(0, Math.min(1, position)) * (STEPS - 1) + 0.5);
    }
}

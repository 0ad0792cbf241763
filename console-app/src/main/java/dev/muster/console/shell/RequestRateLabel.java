package dev.muster.console.shell;

import dev.muster.console.data.SharedFeeds;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Widgets;
import dev.muster.styles.Css;
import java.util.ArrayDeque;
import java.util.Deque;
import javafx.geometry.Insets;
import javafx.scene.control.Label;

/**
 * Shows the load that this console puts on the deployment: the commands or requests that it sends per second, averaged
 * over the last few seconds.
 */
final class RequestRateLabel extends Label {
    private static final int SAMPLES = 5;

    private record Sample(long nanos, long sent) {}

    private final Deque<Sample> samples = new ArrayDeque<>();

    RequestRateLabel(SharedFeeds sharedFeeds, String unit) {
        Widgets.withId("request-rate", Css.styled(this, Css.CAPTION))
                .setPadding(new Insets(0, 0, 0, 1.5 * Css.SPACING));
        Widgets.runNowAndOnChange(
                () -> sharedFeeds
                        .inspector()
                        .requestsSent()
                        .ifPresent(sent ->
                                show(new Sample(sharedFeeds.loop().clock().nanos(), sent), unit)),
                sharedFeeds.fleet().state());
    }

    private void show(Sample latest, String unit) {
        samples.add(latest);
        Sample first = samples.size() > SAMPLES ? samples.remove() : samples.element();
        double seconds = (latest.nanos() - first.nanos()) / 1e9;
        setText("This console sends\n" + Formats.rate(seconds < 1 ? null : (latest.sent() - first.sent()) / seconds)
                + " " + unit + "/s");
    }
}

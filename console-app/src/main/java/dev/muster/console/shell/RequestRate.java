package dev.muster.console.shell;

import dev.muster.console.live.Live;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Parts;
import dev.muster.styles.Css;
import java.util.ArrayDeque;
import java.util.Deque;
import javafx.geometry.Insets;
import javafx.scene.control.Label;

/** What this console costs the deployment: the commands or requests that it sends in a second, over the last few. */
final class RequestRate extends Label {
    private static final int SAMPLES = 5;

    private record Sample(long nanos, long sent) {}

    private final Deque<Sample> samples = new ArrayDeque<>();

    RequestRate(Live live, String unit) {
        Parts.named("request-rate", Css.styled(this, Css.CAPTION)).setPadding(new Insets(0, 0, 0, 1.5 * Css.STEP));
        Parts.watch(
                () -> live.inspector()
                        .requestsSent()
                        .ifPresent(sent -> show(new Sample(live.loop().clock().nanos(), sent), unit)),
                live.fleet().reading());
    }

    private void show(Sample latest, String unit) {
        samples.add(latest);
        Sample first = samples.size() > SAMPLES ? samples.remove() : samples.element();
        double seconds = (latest.nanos() - first.nanos()) / 1e9;
        setText("This console sends\n" + Words.rate(seconds < 1 ? null : (latest.sent() - first.sent()) / seconds) + " "
                + unit + "/s");
    }
}

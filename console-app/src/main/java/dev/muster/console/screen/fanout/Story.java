package dev.muster.console.screen.fanout;

import dev.muster.console.live.Live;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Bars;
import dev.muster.console.widget.Trend;
import dev.muster.core.ops.Fanout;
import dev.muster.core.ops.FleetView;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How one kind of change narrows down to frames. */
interface Story {
    record Figure(String name, String value, String note) {}

    Live live();

    String name();

    /** Five of them. */
    List<Figure> figures();

    List<Bars.Bar> funnel();

    List<Trend.Series> rates();

    /** Null for a story that has no channels to rank. */
    default @Nullable List<Fanout.Channel> channels() {
        return null;
    }

    default Optional<Fanout> fanout() {
        return live().load().map(FleetView.Load::fanout);
    }

    default Figure slowReaders() {
        return new Figure(
                "Slow readers",
                Words.count(fanout().map(Fanout::slowReaders).orElse(null)),
                "sockets with unsent bytes");
    }

    default Trend.Series series(String name, Function<Fanout, Number> figure) {
        return new Trend.Series(name, live().loadTrail(load -> figure.apply(load.fanout())));
    }

    /** A quiet bar is an estimate of what was never sent. */
    static Bars.Bar bar(String name, Optional<Double> value, double widest, Tone tone) {
        return new Bars.Bar(
                name,
                value.orElse(0.0) / widest,
                value.map(known -> (tone == Tone.QUIET ? "≈ " : "") + Words.count(known))
                        .orElse(Words.UNKNOWN),
                tone);
    }

    /** How many times fewer frames were sent than might have been. */
    static String reduction(Optional<Double> possible, Optional<Double> sent) {
        return sent.filter(frames -> frames > 0)
                .flatMap(frames -> possible.map(all -> "≈ " + Words.rate(all / frames) + "×"))
                .orElse(Words.UNKNOWN);
    }
}

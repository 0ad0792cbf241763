package dev.muster.console.screen.fanout;

import dev.muster.console.data.SharedFeeds;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.BarList;
import dev.muster.console.widget.TimeChart;
import dev.muster.core.ops.Fanout;
import dev.muster.core.ops.FleetView;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How one kind of change narrows down to frames. */
interface FanoutViewModel {
    record Figure(String name, String value, String note) {}

    SharedFeeds sharedFeeds();

    String name();

    /** Five of them. */
    List<Figure> figures();

    List<BarList.Bar> funnel();

    List<TimeChart.Series> rates();

    /** Null for a story that has no channels to rank. */
    default @Nullable List<Fanout.Channel> channels() {
        return null;
    }

    default Optional<Fanout> fanout() {
        return sharedFeeds().load().map(FleetView.Load::fanout);
    }

    default Figure slowReaders() {
        return new Figure(
                "Slow readers",
                Formats.count(fanout().map(Fanout::slowReaders).orElse(null)),
                "sockets with unsent bytes");
    }

    default TimeChart.Series series(String name, Function<Fanout, Number> figure) {
        return new TimeChart.Series(name, sharedFeeds().loadHistory(load -> figure.apply(load.fanout())));
    }

    /** A quiet bar is an estimate of what was never sent. */
    static BarList.Bar bar(String name, Optional<Double> value, double widest, Tone tone) {
        return new BarList.Bar(
                name,
                value.orElse(0.0) / widest,
                value.map(known -> (tone == Tone.NEUTRAL ? "≈ " : "") + Formats.count(known))
                        .orElse(Formats.UNKNOWN),
                tone);
    }

    /** How many times fewer frames were sent than might have been. */
    static String reduction(Optional<Double> possible, Optional<Double> sent) {
        return sent.filter(frames -> frames > 0)
                .flatMap(frames -> possible.map(all -> "≈ " + Formats.rate(all / frames) + "×"))
                .orElse(Formats.UNKNOWN);
    }
}

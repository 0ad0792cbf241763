package dev.muster.console.screen.fanout;

import dev.muster.console.data.SharedFeeds;
import dev.muster.console.screen.FigureGroup;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.BarList;
import dev.muster.core.ops.Fanout;
import dev.muster.core.ops.FleetView;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One tab of the fan-out screen: how presence changes, positions, messages or changes in rooms become frames to clients. */
interface FanoutViewModel {
    record Figure(String name, String value, String note) {}

    SharedFeeds sharedFeeds();

    String name();

    /** Returns the headline figures. There must be five. */
    List<Figure> figures();

    List<BarList.Bar> funnel();

    FigureGroup rates();

    /** Returns the stored figures that say how late this tab's pushes are. */
    FigureGroup delayHistory();

    /** Returns the busiest channels, or null if this tab has no such table. */
    default @Nullable List<Fanout.Channel> channels() {
        return null;
    }

    /** Returns the busiest rooms, or null if this tab has no such table. */
    default @Nullable List<Fanout.BusyRoom> rooms() {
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

    /**
     * Returns one bar of the funnel. A neutral bar is an estimate of frames that were never sent, and is marked as
     * approximate.
     */
    static BarList.Bar bar(String name, Optional<Double> value, double widest, Tone tone) {
        return new BarList.Bar(
                name,
                value.orElse(0.0) / widest,
                value.map(known -> (tone == Tone.NEUTRAL ? "≈ " : "") + Formats.count(known))
                        .orElse(Formats.UNKNOWN),
                tone);
    }

    /** Formats how many times fewer frames were sent than would have been without filtering. */
    static String reduction(Optional<Double> possible, Optional<Double> sent) {
        return sent.filter(frames -> frames > 0)
                .flatMap(frames -> possible.map(all -> "≈ " + Formats.rate(all / frames) + "×"))
                .orElse(Formats.UNKNOWN);
    }
}

package dev.muster.console.screen.fanout;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.live.Live;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Bars;
import dev.muster.console.widget.Trend;
import dev.muster.core.ops.Fanout;
import dev.muster.core.ops.FleetView;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the last minute's changes cost, beside what they would have cost without watch lists and the debounce. */
record FanoutViewModel(Live live) {
    List<Bars.Bar> funnel() {
        Optional<Fanout.Funnel> minute = fanout().map(Fanout::lastMinute);
        double widest = minute.map(funnel -> Math.max(
                        Math.max(funnel.changes(), funnel.watchers()), requireNonNullElse(funnel.friends(), 0.0)))
                .orElse(0.0);
        BiFunction<String, Function<Fanout.Funnel, @Nullable Double>, Bars.Bar> real =
                (name, stage) -> bar(name, minute.map(stage), widest, "", Tone.GOOD);
        return List.of(
                real.apply("Accounts that changed state", Fanout.Funnel::changes),
                bar("If all friends were told (sampled)", minute.map(Fanout.Funnel::friends), widest, "≈ ", Tone.QUIET),
                bar(
                        "If online friends were told (sampled)",
                        minute.map(Fanout.Funnel::onlineFriends),
                        widest,
                        "≈ ",
                        Tone.QUIET),
                real.apply("Watchers concerned", Fanout.Funnel::watchers),
                real.apply("Pushed after the debounce", Fanout.Funnel::pushed),
                bar("Dropped for slow readers", minute.map(Fanout.Funnel::dropped), widest, "", Tone.WARNING));
    }

    /** How many times fewer frames were sent than telling every friend would take. */
    String reduction() {
        return fanout().map(Fanout::lastMinute)
                .filter(funnel -> funnel.pushed() > 0)
                .flatMap(funnel -> Optional.ofNullable(funnel.friends())
                        .map(friends -> "≈ " + Words.rate(friends / funnel.pushed()) + "×"))
                .orElse(Words.UNKNOWN);
    }

    String delay(Function<Fanout.Delay, Duration> percentile) {
        return Words.delay(fanout().map(Fanout::delay).map(percentile).orElse(null));
    }

    String slowReaders() {
        return Words.count(fanout().map(Fanout::slowReaders).orElse(null));
    }

    List<Trend.Series> presence() {
        return List.of(
                series("Pushed", fanout -> fanout.perSecond().pushed()),
                series("Changes", fanout -> fanout.perSecond().changes()),
                series("Watchers", fanout -> fanout.perSecond().watchers()),
                series("Dropped", fanout -> fanout.perSecond().dropped()));
    }

    List<Trend.Series> nearby() {
        return List.of(
                series("Frames pushed", Fanout::nearbyPushesPerSecond),
                series("Positions stored", Fanout::locationsPerSecond));
    }

    private Trend.Series series(String name, Function<Fanout, Number> figure) {
        return new Trend.Series(name, live.loadTrail(load -> figure.apply(load.fanout())));
    }

    private Optional<Fanout> fanout() {
        return live.load().map(FleetView.Load::fanout);
    }

    private static Bars.Bar bar(String name, Optional<Double> value, double widest, String mark, Tone tone) {
        return new Bars.Bar(
                name,
                value.orElse(0.0) / widest,
                value.map(known -> mark + Words.count(known)).orElse(Words.UNKNOWN),
                tone);
    }
}

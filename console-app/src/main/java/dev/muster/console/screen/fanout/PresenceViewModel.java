package dev.muster.console.screen.fanout;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.live.Live;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Bars;
import dev.muster.console.widget.Trend;
import dev.muster.core.ops.Fanout;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What the last minute's changes cost, beside what they would have cost without watch lists and the debounce. */
record PresenceViewModel(Live live) implements Story {
    @Override
    public String name() {
        return "Presence";
    }

    @Override
    public List<Figure> figures() {
        return List.of(
                new Figure(
                        "Reduction",
                        Story.reduction(minute().map(Fanout.Funnel::friends), minute().map(Fanout.Funnel::pushed)),
                        "against telling every friend"),
                new Figure("Delay, p50", delay(Fanout.Delay::p50), "from a change to its push"),
                new Figure("Delay, p95", delay(Fanout.Delay::p95), "with the debounce"),
                new Figure("Delay, p99", delay(Fanout.Delay::p99), "slowest " + delay(Fanout.Delay::max)),
                slowReaders());
    }

    @Override
    public List<Bars.Bar> funnel() {
        double widest = minute().map(funnel -> Math.max(
                        Math.max(funnel.changes(), funnel.watchers()), requireNonNullElse(funnel.friends(), 0.0)))
                .orElse(0.0);
        return List.of(
                Story.bar("Accounts that changed state", minute().map(Fanout.Funnel::changes), widest, Tone.GOOD),
                Story.bar(
                        "If all friends were told (sampled)", minute().map(Fanout.Funnel::friends), widest, Tone.QUIET),
                Story.bar(
                        "If online friends were told (sampled)",
                        minute().map(Fanout.Funnel::onlineFriends),
                        widest,
                        Tone.QUIET),
                Story.bar("Watchers concerned", minute().map(Fanout.Funnel::watchers), widest, Tone.GOOD),
                Story.bar("Pushed after the debounce", minute().map(Fanout.Funnel::pushed), widest, Tone.GOOD),
                Story.bar("Dropped for slow readers", minute().map(Fanout.Funnel::dropped), widest, Tone.WARNING));
    }

    @Override
    public List<Trend.Series> rates() {
        return List.of(
                series("Pushed", fanout -> fanout.perSecond().pushed()),
                series("Changes", fanout -> fanout.perSecond().changes()),
                series("Watchers", fanout -> fanout.perSecond().watchers()),
                series("Dropped", fanout -> fanout.perSecond().dropped()));
    }

    private String delay(Function<Fanout.Delay, Duration> percentile) {
        return Words.delay(fanout().map(Fanout::delay).map(percentile).orElse(null));
    }

    private Optional<Fanout.Funnel> minute() {
        return fanout().map(Fanout::lastMinute);
    }
}

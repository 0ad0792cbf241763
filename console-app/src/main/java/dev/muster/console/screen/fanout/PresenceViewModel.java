package dev.muster.console.screen.fanout;

import static dev.muster.core.ops.Figure.PRESENCE_DELAY;
import static java.util.Objects.requireNonNullElse;

import dev.muster.console.data.SharedFeeds;
import dev.muster.console.screen.FigureGroup;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.BarList;
import dev.muster.core.ops.Fanout;
import dev.muster.core.ops.Figure;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The fan-out of the last minute's presence changes, compared with having no watch lists and no debounce. */
record PresenceViewModel(SharedFeeds sharedFeeds) implements FanoutViewModel {
    @Override
    public String name() {
        return "Presence";
    }

    @Override
    public List<Figure> figures() {
        return List.of(
                new Figure(
                        "Reduction",
                        FanoutViewModel.reduction(
                                lastMinute().map(Fanout.Funnel::friends),
                                lastMinute().map(Fanout.Funnel::pushed)),
                        "against telling every friend"),
                new Figure("Delay, p50", delay(Fanout.Delay::p50), "from a change to its push"),
                new Figure("Delay, p95", delay(Fanout.Delay::p95), "with the debounce"),
                new Figure("Delay, p99", delay(Fanout.Delay::p99), "slowest " + delay(Fanout.Delay::max)),
                slowReaders());
    }

    @Override
    public List<BarList.Bar> funnel() {
        double widest = lastMinute()
                .map(funnel -> Math.max(
                        Math.max(funnel.changes(), funnel.watchers()), requireNonNullElse(funnel.friends(), 0.0)))
                .orElse(0.0);
        return List.of(
                FanoutViewModel.bar(
                        "Accounts that changed state", lastMinute().map(Fanout.Funnel::changes), widest, Tone.GOOD),
                FanoutViewModel.bar(
                        "If all friends were told (sampled)",
                        lastMinute().map(Fanout.Funnel::friends),
                        widest,
                        Tone.NEUTRAL),
                FanoutViewModel.bar(
                        "If online friends were told (sampled)",
                        lastMinute().map(Fanout.Funnel::onlineFriends),
                        widest,
                        Tone.NEUTRAL),
                FanoutViewModel.bar("Watchers concerned", lastMinute().map(Fanout.Funnel::watchers), widest, Tone.GOOD),
                FanoutViewModel.bar(
                        "Pushed after the debounce", lastMinute().map(Fanout.Funnel::pushed), widest, Tone.GOOD),
                FanoutViewModel.bar(
                        "Dropped for slow readers", lastMinute().map(Fanout.Funnel::dropped), widest, Tone.WARNING));
    }

    @Override
    public FigureGroup delayHistory() {
        return FigureGroup.of(PRESENCE_DELAY);
    }

    @Override
    public FigureGroup rates() {
        return FigureGroup.PRESENCE_RATES;
    }

    private String delay(Function<Fanout.Delay, Duration> percentile) {
        return Formats.delay(fanout().map(Fanout::delay).map(percentile).orElse(null));
    }

    private Optional<Fanout.Funnel> lastMinute() {
        return fanout().map(Fanout::lastMinute);
    }
}

package dev.muster.console.screen.fanout;

import static dev.muster.core.ops.Figure.POSITION_DELAY;

import dev.muster.console.data.SharedFeeds;
import dev.muster.console.screen.FigureGroup;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.BarList;
import dev.muster.core.ops.Fanout;
import dev.muster.core.ops.Figure;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/** The fan-out of the last minute's positions, compared with sending each to everybody in its cell. */
record LocationsViewModel(SharedFeeds sharedFeeds) implements FanoutViewModel {
    @Override
    public String name() {
        return "Locations";
    }

    @Override
    public List<Figure> figures() {
        return List.of(
                new Figure(
                        "Reduction",
                        FanoutViewModel.reduction(
                                lastMinute(Fanout.Locations::neighbours), lastMinute(Fanout.Locations::pushed)),
                        "against telling the whole cell"),
                new Figure("Publishes/s", rate(Fanout.Locations::publishes), "from nodes to the broker"),
                new Figure("Deliveries/s", rate(Fanout.Locations::deliveries), "from the broker to nodes"),
                new Figure("Pushes/s", rate(Fanout.Locations::pushed), "from nodes to clients"),
                slowReaders());
    }

    @Override
    public List<BarList.Bar> funnel() {
        double widest = lastMinute(stages -> DoubleStream.of(
                                stages.fixes(),
                                stages.publishes(),
                                stages.deliveries(),
                                stages.viewers(),
                                stages.pushed())
                        .max()
                        .orElseThrow())
                .orElse(0.0);
        return List.of(
                FanoutViewModel.bar("Positions stored", lastMinute(Fanout.Locations::fixes), widest, Tone.GOOD),
                FanoutViewModel.bar("Held back by a cap", lastMinute(Fanout.Locations::held), widest, Tone.WARNING),
                FanoutViewModel.bar("Published", lastMinute(Fanout.Locations::publishes), widest, Tone.GOOD),
                FanoutViewModel.bar("Delivered to nodes", lastMinute(Fanout.Locations::deliveries), widest, Tone.GOOD),
                FanoutViewModel.bar(
                        "If every friend who shares were told",
                        lastMinute(Fanout.Locations::viewers),
                        widest,
                        Tone.NEUTRAL),
                FanoutViewModel.bar(
                        "Pushed, with viewers' own moves", lastMinute(Fanout.Locations::pushed), widest, Tone.GOOD));
    }

    @Override
    public FigureGroup delayHistory() {
        return FigureGroup.of(POSITION_DELAY);
    }

    @Override
    public FigureGroup rates() {
        return FigureGroup.POSITION_RATES;
    }

    private String rate(Function<Fanout.Locations, Double> stage) {
        return Formats.rate(fanout().map(Fanout::locationsPerSecond).map(stage).orElse(null));
    }

    private Optional<Double> lastMinute(Function<Fanout.Locations, Double> stage) {
        return fanout().map(Fanout::locationsLastMinute).map(stage);
    }
}

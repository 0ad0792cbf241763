package dev.muster.console.screen.fanout;

import dev.muster.console.live.Live;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Bars;
import dev.muster.console.widget.Trend;
import dev.muster.core.ops.Fanout;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/** What the last minute's positions cost, beside what telling everybody in each cell would have. */
record LocationsViewModel(Live live) implements Story {
    @Override
    public String name() {
        return "Locations";
    }

    @Override
    public List<Figure> figures() {
        return List.of(
                new Figure(
                        "Reduction",
                        Story.reduction(minute(Fanout.Locations::neighbours), minute(Fanout.Locations::pushed)),
                        "against telling the whole cell"),
                new Figure("Publishes/s", rate(Fanout.Locations::publishes), "from nodes to the broker"),
                new Figure("Deliveries/s", rate(Fanout.Locations::deliveries), "from the broker to nodes"),
                new Figure("Pushes/s", rate(Fanout.Locations::pushed), "from nodes to clients"),
                slowReaders());
    }

    @Override
    public List<Bars.Bar> funnel() {
        double widest = minute(stages -> DoubleStream.of(
                                stages.fixes(),
                                stages.publishes(),
                                stages.deliveries(),
                                stages.viewers(),
                                stages.pushed())
                        .max()
                        .orElseThrow())
                .orElse(0.0);
        return List.of(
                Story.bar("Positions stored", minute(Fanout.Locations::fixes), widest, Tone.GOOD),
                Story.bar("Held back by a cap", minute(Fanout.Locations::held), widest, Tone.WARNING),
                Story.bar("Published", minute(Fanout.Locations::publishes), widest, Tone.GOOD),
                Story.bar("Delivered to nodes", minute(Fanout.Locations::deliveries), widest, Tone.GOOD),
                Story.bar(
                        "If every friend who shares were told", minute(Fanout.Locations::viewers), widest, Tone.QUIET),
                Story.bar("Pushed, with viewers' own moves", minute(Fanout.Locations::pushed), widest, Tone.GOOD));
    }

    @Override
    public List<Trend.Series> rates() {
        return List.of(
                series("Pushed", fanout -> fanout.locationsPerSecond().pushed()),
                series("Delivered", fanout -> fanout.locationsPerSecond().deliveries()),
                series("Published", fanout -> fanout.locationsPerSecond().publishes()),
                series("Held back", fanout -> fanout.locationsPerSecond().held()));
    }

    private String rate(Function<Fanout.Locations, Double> stage) {
        return Words.rate(fanout().map(Fanout::locationsPerSecond).map(stage).orElse(null));
    }

    private Optional<Double> minute(Function<Fanout.Locations, Double> stage) {
        return fanout().map(Fanout::locationsLastMinute).map(stage);
    }
}

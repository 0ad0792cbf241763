package dev.muster.console.screen.fanout;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Screen;
import dev.muster.console.widget.Bars;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Stat;
import dev.muster.console.widget.Switch;
import dev.muster.console.widget.Table;
import dev.muster.console.widget.Trend;
import dev.muster.core.ops.Fanout;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.stream.IntStream;
import javafx.scene.Node;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class FanoutView implements Screen {
    private static final int STATS = 5;

    private final Context context;
    private final Switch<Story> stories;
    private final List<Stat> stats =
            IntStream.range(0, STATS).mapToObj(i -> new Stat("fanout-" + i, "")).toList();
    private final Bars funnel = Parts.named("funnel", new Bars(88));
    private final Trend trend = new Trend();
    private final Table<Fanout.Channel> channels;
    private final VBox root;

    public FanoutView(Context context) {
        this.context = context;
        stories = new Switch<>(
                context.buttons(),
                Icon.FANOUT,
                List.of(
                        new PresenceViewModel(context.live()),
                        new LocationsViewModel(context.live()),
                        new MessagesViewModel(context.live())),
                Story::name);
        funnel.setThickness(2 * Css.STEP);
        channels = new Table<>(
                "channels",
                "Busiest channels",
                context.buttons(),
                Fanout.Channel::thread,
                List.of(
                        Column.text("Group", 264, channel -> channel.thread().value()),
                        Column.figure("Members", 88, Fanout.Channel::members, Words::count),
                        Column.figure("Messages/s", 96, Fanout.Channel::messagesPerSecond, Words::rate)));
        root = Parts.stack(
                Parts.line(stories),
                Parts.evenColumns(stats.toArray(Node[]::new)),
                Parts.panel("Funnel", "in the last minute; grey bars are frames that were never sent", funnel),
                Parts.growing(new HBox(Css.STEP, Parts.growing(Parts.panel("Rates", "per second", trend)), channels)));
        Parts.watch(this::refresh, stories.chosen());
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        Story story = stories.chosen().get();
        List<Story.Figure> figures = story.figures();
        for (int i = 0; i < STATS; i++) {
            stats.get(i).rename(figures.get(i).name());
            stats.get(i).show(figures.get(i).value(), figures.get(i).note());
        }
        funnel.show(story.funnel());
        trend.show(story.rates());
        List<Fanout.Channel> busiest = story.channels();
        Parts.show(channels, busiest != null);
        channels.show(requireNonNullElse(busiest, List.of()), "No large group has had a message in the last minute.");
    }

    @Override
    public Status freshness() {
        return context.fleetFreshness();
    }
}

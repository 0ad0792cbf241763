package dev.muster.console.screen.fanout;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.FindingNotice;
import dev.muster.console.screen.HistoryPanel;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.BarList;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.SegmentedControl;
import dev.muster.console.widget.StatCard;
import dev.muster.console.widget.Widgets;
import dev.muster.core.ops.Fanout;
import dev.muster.core.ops.FindingKind;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import javafx.scene.Node;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class FanoutScreen implements Screen {
    private static final int STATS = 5;

    private final ScreenContext context;
    private final SegmentedControl<FanoutViewModel> models;
    private final List<StatCard> stats = IntStream.range(0, STATS)
            .mapToObj(i -> new StatCard("fanout-" + i, ""))
            .toList();
    private final BarList funnel = Widgets.withId("funnel", new BarList(88));
    private final FindingNotice notice;
    private final HistoryPanel chart;
    private final HistoryPanel delay;
    private final DataTable<Fanout.Channel> channels;
    private final DataTable<Fanout.BusyRoom> rooms;
    private final VBox root;

    public FanoutScreen(ScreenContext context) {
        this.context = context;
        models = new SegmentedControl<>(
                context.buttons(),
                Icon.FANOUT,
                List.of(
                        new PresenceViewModel(context.sharedFeeds()),
                        new LocationsViewModel(context.sharedFeeds()),
                        new MessagesViewModel(context.sharedFeeds()),
                        new RoomsViewModel(context.sharedFeeds())),
                FanoutViewModel::name);
        notice = new FindingNotice(context.sharedFeeds(), finding -> finding.kind() == FindingKind.LATE_PUSHES);
        chart = context.history("fanout-rates", models.chosen().get().rates());
        delay = context.history("fanout-delay", models.chosen().get().delayHistory());
        funnel.setThickness(2 * Css.SPACING);
        channels = new DataTable<>(
                "channels",
                "Busiest channels",
                context.buttons(),
                Fanout.Channel::thread,
                List.of(
                        Column.text("Group", 136, channel -> channel.thread().value()),
                        Column.figure("Members", 88, Fanout.Channel::members, Formats::count),
                        Column.figure("Messages/s", 96, Fanout.Channel::messagesPerSecond, Formats::rate)));
        rooms = new DataTable<>(
                "rooms",
                "Busiest rooms",
                context.buttons(),
                Fanout.BusyRoom::room,
                List.of(
                        Column.text("Room", 152, room -> room.room().value()),
                        Column.figure("Members", 80, Fanout.BusyRoom::members, Formats::count),
                        Column.figure("Pushes/s", 88, Fanout.BusyRoom::pushesPerSecond, Formats::rate)));

        root = Widgets.vbox(
                Widgets.hbox(models, notice),
                Widgets.evenColumns(stats.toArray(Node[]::new)),
                Widgets.panel("Funnel", "in the last minute; grey bars are frames that were never sent", funnel),
                Widgets.growing(new HBox(Css.SPACING, chart, delay, channels, rooms)));
        Widgets.runNowAndOnChange(
                () -> {
                    chart.show(models.chosen().get().rates());
                    delay.show(models.chosen().get().delayHistory());
                    refresh();
                },
                models.chosen());
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        FanoutViewModel model = models.chosen().get();
        List<FanoutViewModel.Figure> figures = model.figures();
        for (int i = 0; i < STATS; i++) {
            stats.get(i).setTitle(figures.get(i).name());
            stats.get(i).show(figures.get(i).value(), figures.get(i).note());
        }
        funnel.show(model.funnel());
        chart.refresh();
        delay.refresh();
        List<Fanout.Channel> busiest = model.channels();
        Widgets.setShown(channels, busiest != null);
        channels.show(requireNonNullElse(busiest, List.of()), "No large group has had a message in the last minute.");
        List<Fanout.BusyRoom> busiestRooms = model.rooms();
        Widgets.setShown(rooms, busiestRooms != null);
        rooms.show(
                requireNonNullElse(busiestRooms, List.of()),
                model.fanout().map(Fanout::rooms).isPresent()
                        ? "Nobody is in a room. Apps enter one with a join frame."
                        : "Not known.");
    }

    @Override
    public Status freshness() {
        return context.fleetStatus();
    }

    @Override
    public List<Feed<?>> feeds() {
        return notice.withFeeds(HistoryPanel.feedsOf(List.of(chart, delay)));
    }

    @Override
    public boolean usesRange() {
        return true;
    }

    /** Shows the tab of this name. */
    @Override
    public void navigateTo(String tab) {
        models.choices().stream()
                .filter(model -> model.name().equalsIgnoreCase(tab))
                .forEach(models.chosen()::set);
    }

    @Override
    public String selection() {
        return models.chosen().get().name().toLowerCase(Locale.ROOT);
    }
}

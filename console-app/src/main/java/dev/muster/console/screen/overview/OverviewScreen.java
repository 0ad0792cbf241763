package dev.muster.console.screen.overview;

import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.screen.UserHeatmap;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Callout;
import dev.muster.console.widget.StatCard;
import dev.muster.console.widget.Widgets;
import dev.muster.core.ops.FleetView;
import dev.muster.maps.MapView;
import dev.muster.styles.Css;
import java.util.List;
import java.util.function.Function;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class OverviewScreen implements Screen {
    private final ScreenContext context;
    private final OverviewViewModel model;
    private final Callout health = new Callout("health");
    private final StatCard online = new StatCard("online", "Online");
    private final StatCard away = new StatCard("away", "Away");
    private final StatCard connections = new StatCard("connections", "Connections");
    private final StatCard heartbeats = new StatCard("heartbeats", "Heartbeats/s");
    private final StatCard pushes = new StatCard("pushes", "Pushes/s");
    private final LinkList problems = new LinkList("problems");
    private final LinkList recent = new LinkList("recent");
    private final Label mapNote = Widgets.text("", Css.CAPTION);
    private final Runnable updateMap;
    private final VBox root;

    public OverviewScreen(ScreenContext context) {
        this.context = context;
        model = new OverviewViewModel(context.sharedFeeds());
        MapView map = Widgets.growing(new MapView(context.basemap(), UserHeatmap.SCALE));
        updateMap = UserHeatmap.bind(
                map,
                zoom -> UserHeatmap.cells(context.sharedFeeds(), zoom).stream()
                        .map(mapCell ->
                                mapCell.shape((double) mapCell.cell().load().users()))
                        .toList());
        VBox side = Widgets.vbox(
                Widgets.growing(Widgets.panel("Problems", "worst first", Widgets.scrolling(problems))),
                Widgets.growing(Widgets.panel("Recent events", "", Widgets.scrolling(recent))));
        if (context.clientAccess() != null) {
            side.getChildren().add(0, new ClientAccessPanel(context.clientAccess(), context.buttons()));
        }
        root = Widgets.vbox(
                health,
                Widgets.evenColumns(online, away, connections, heartbeats, pushes),
                Widgets.growing(Widgets.columns(
                        List.of(3, 2),
                        Widgets.panel(
                                Widgets.hbox(
                                        Widgets.unshrinkable(Widgets.text("Users sharing a position", Css.STRONG)),
                                        mapNote),
                                map),
                        side)));
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        health.show(model.health());
        online.show(model.accounts(FleetView.Totals::online), model.history(FleetView.Totals::online));
        away.show(model.accounts(FleetView.Totals::away), model.history(FleetView.Totals::away));
        show(connections, FleetView.Totals::connections, Formats::count);
        show(heartbeats, FleetView.Totals::heartbeatsPerSecond, Formats::rate);
        show(pushes, FleetView.Totals::pushesPerSecond, Formats::rate);
        problems.show(
                model.problems().stream()
                        .map(problem -> new LinkList.Item(
                                problem.status(), () -> context.navigator().go(problem.screen(), problem.id())))
                        .toList(),
                model.whyNoProblems());
        recent.show(
                model.recent().stream()
                        .map(event -> new LinkList.Item(
                                new Status(
                                        Status.of(event.kind()).tone(), Formats.time(event.at()) + "  " + event.text()),
                                () -> context.navigator()
                                        .go(ScreenName.TIMELINE, event.at().toString())))
                        .toList(),
                model.whyNoEvents());
        mapNote.setText(UserHeatmap.whyWithheld(context.sharedFeeds()).orElse(""));
        updateMap.run();
    }

    @Override
    public Status freshness() {
        return context.fleetStatus();
    }

    @Override
    public List<Feed<?>> feeds() {
        return List.of(model.events());
    }

    private void show(StatCard stat, Function<FleetView.Totals, Number> figure, Function<Number, String> format) {
        stat.show(model.total(figure, format), model.history(figure));
    }
}

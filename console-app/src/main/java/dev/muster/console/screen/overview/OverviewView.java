package dev.muster.console.screen.overview;

import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Heat;
import dev.muster.console.screen.Screen;
import dev.muster.console.widget.Bars;
import dev.muster.console.widget.Notice;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Stat;
import dev.muster.console.widget.Trend;
import dev.muster.core.ops.FleetView;
import dev.muster.maps.MapView;
import java.util.List;
import java.util.function.Function;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class OverviewView implements Screen {
    private final Context context;
    private final OverviewViewModel model;
    private final Notice health = new Notice("health");
    private final Stat online = new Stat("online", "Online");
    private final Stat away = new Stat("away", "Away");
    private final Stat connections = new Stat("connections", "Connections");
    private final Stat heartbeats = new Stat("heartbeats", "Heartbeats/s");
    private final Stat pushes = new Stat("pushes", "Pushes/s");
    private final Bars nodes = new Bars(56);
    private final Trend activity = new Trend();
    private final Runnable updateMap;
    private final VBox root;

    public OverviewView(Context context) {
        this.context = context;
        model = new OverviewViewModel(context.live());
        MapView map = Parts.growing(new MapView(context.atlas(), Heat.SCALE));
        updateMap = Heat.feed(map, context.live());
        VBox byNode = Parts.panel("Nodes", "connections", Parts.scrolling(nodes));
        VBox side = context.doorway() == null
                ? Parts.stack(Parts.growing(Parts.panel("Activity", "per second", activity)), byNode)
                : Parts.stack(new DoorwayPanel(context.doorway(), context.buttons()), Parts.growing(byNode));
        byNode.setMinHeight(context.doorway() == null ? 128 : 0);
        root = Parts.stack(
                health,
                Parts.evenColumns(online, away, connections, heartbeats, pushes),
                Parts.growing(Parts.columns(List.of(3, 2), Parts.panel("Users sharing a position", "", map), side)));
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        health.show(model.health());
        online.show(model.accounts(FleetView.Totals::online), model.past(FleetView.Totals::online));
        away.show(model.accounts(FleetView.Totals::away), model.past(FleetView.Totals::away));
        show(connections, FleetView.Totals::connections, Words::count);
        show(heartbeats, FleetView.Totals::heartbeatsPerSecond, Words::rate);
        show(pushes, FleetView.Totals::pushesPerSecond, Words::rate);
        nodes.show(model.nodes());
        activity.show(List.of(
                new Trend.Series(
                        "Positions",
                        context.live().loadTrail(load -> load.fanout().locationsPerSecond())),
                new Trend.Series(
                        "State changes",
                        context.live()
                                .loadTrail(load -> load.fanout().perSecond().changes()))));
        updateMap.run();
    }

    @Override
    public Status freshness() {
        return context.fleetFreshness();
    }

    private void show(Stat stat, Function<FleetView.Totals, Number> figure, Function<Number, String> words) {
        stat.show(model.total(figure, words), model.past(figure));
    }
}

package dev.muster.console.screen.overview;

import dev.muster.console.live.Feed;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Heat;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.widget.Notice;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Stat;
import dev.muster.core.ops.FleetView;
import dev.muster.maps.MapView;
import dev.muster.styles.Css;
import java.util.List;
import java.util.function.Function;
import javafx.scene.control.Label;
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
    private final LinkList concerns = new LinkList("concerns");
    private final LinkList recent = new LinkList("recent");
    private final Label mapNote = Parts.text("", Css.CAPTION);
    private final Runnable updateMap;
    private final VBox root;

    public OverviewView(Context context) {
        this.context = context;
        model = new OverviewViewModel(context.live());
        MapView map = Parts.growing(new MapView(context.atlas(), Heat.SCALE));
        updateMap = Heat.feed(
                map,
                zoom -> Heat.patches(context.live(), zoom).stream()
                        .map(patch -> patch.tile((double) patch.cell().load().users()))
                        .toList());
        VBox side = Parts.stack(
                Parts.growing(Parts.panel("Findings", "gravest first", Parts.scrolling(concerns))),
                Parts.growing(Parts.panel("Recent events", "", Parts.scrolling(recent))));
        if (context.doorway() != null) {
            side.getChildren().add(0, new DoorwayPanel(context.doorway(), context.buttons()));
        }
        root = Parts.stack(
                health,
                Parts.evenColumns(online, away, connections, heartbeats, pushes),
                Parts.growing(Parts.columns(
                        List.of(3, 2),
                        Parts.panel(
                                Parts.line(Parts.whole(Parts.text("Users sharing a position", Css.STRONG)), mapNote),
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
        online.show(model.accounts(FleetView.Totals::online), model.past(FleetView.Totals::online));
        away.show(model.accounts(FleetView.Totals::away), model.past(FleetView.Totals::away));
        show(connections, FleetView.Totals::connections, Words::count);
        show(heartbeats, FleetView.Totals::heartbeatsPerSecond, Words::rate);
        show(pushes, FleetView.Totals::pushesPerSecond, Words::rate);
        concerns.show(
                model.concerns().stream()
                        .map(concern -> new LinkList.Item(
                                concern.status(), () -> context.navigator().go(concern.screen(), concern.id())))
                        .toList(),
                model.whyNoConcerns());
        recent.show(
                model.recent().stream()
                        .map(event -> new LinkList.Item(
                                new Status(
                                        Status.of(event.kind()).tone(), Words.time(event.at()) + "  " + event.text()),
                                () -> context.navigator()
                                        .go(ScreenName.TIMELINE, event.at().toString())))
                        .toList(),
                model.whyNoEvents());
        mapNote.setText(Heat.whyWithheld(context.live()).orElse(""));
        updateMap.run();
    }

    @Override
    public Status freshness() {
        return context.fleetFreshness();
    }

    @Override
    public List<Feed<?>> feeds() {
        return List.of(model.events());
    }

    private void show(Stat stat, Function<FleetView.Totals, Number> figure, Function<Number, String> words) {
        stat.show(model.total(figure, words), model.past(figure));
    }
}

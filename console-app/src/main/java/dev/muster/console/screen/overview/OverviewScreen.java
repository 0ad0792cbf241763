package dev.muster.console.screen.overview;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.HealthLinks;
import dev.muster.console.screen.LiveHeat;
import dev.muster.console.screen.MapArea;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.screen.UserHeatmap;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Callout;
import dev.muster.console.widget.LinkList;
import dev.muster.console.widget.StatCard;
import dev.muster.console.widget.Widgets;
import dev.muster.core.archive.Event;
import dev.muster.core.ops.Figure;
import dev.muster.core.ops.FleetView;
import dev.muster.maps.MapView;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

public final class OverviewScreen implements Screen {
    private final ScreenContext context;
    private final OverviewViewModel model;
    private final HealthLinks links;
    private final Button openIncident;
    private final Callout health;
    private final @Nullable ClientAccessPanel clientAccess;
    private final StatCard online = new StatCard("online", "Online");
    private final StatCard away = new StatCard("away", "Away");
    private final StatCard connections = new StatCard("connections", "Connections");
    private final StatCard heartbeats = new StatCard("heartbeats", "Heartbeats/s");
    private final StatCard pushes = new StatCard("pushes", "Pushes/s");
    private final StatCard events = new StatCard("events-waiting", "Event backlog");

    /** The row of figures. It has one for events only while some node has a receiver. */
    private final VBox stats = new VBox();

    private boolean showsEvents;
    private final LinkList problems = new LinkList("problems");
    private final LinkList recent = new LinkList("recent");
    private final Label mapNote = Widgets.text("", Css.CAPTION);
    private final LiveHeat heat;
    private final MapView map;
    private final VBox root;

    public OverviewScreen(ScreenContext context) {
        this.context = context;
        model = new OverviewViewModel(context.sharedFeeds());
        links = new HealthLinks(context.navigator());
        openIncident = Widgets.withId(
                "open-incident",
                context.buttons()
                        .create(Action.show(
                                "Open the incident",
                                Icon.INCIDENTS,
                                () -> context.navigator()
                                        .go(
                                                ScreenName.INCIDENTS,
                                                model.incident()
                                                        .map(Event::subject)
                                                        .orElse("")))));
        health = new Callout("health", openIncident);
        heat = new LiveHeat(context.sharedFeeds());
        map = Widgets.growing(Widgets.withId("overview-map", new MapView(context.basemap(), UserHeatmap.SCALE)));
        map.setSmooth(true);
        MapArea.onSettled(map, this::updateMap);
        VBox side = Widgets.vbox(
                Widgets.growing(Widgets.panel("Problems", "worst first", Widgets.scrolling(problems))),
                Widgets.growing(Widgets.panel("Recent events", "", Widgets.scrolling(recent))));
        clientAccess = context.clientAccess() == null
                ? null
                : new ClientAccessPanel(context.clientAccess(), context.buttons());
        if (clientAccess != null) {
            side.getChildren().add(0, clientAccess);
        }
        layOutStats();
        root = Widgets.vbox(
                health,
                stats,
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
        online.setTitle(model.withMargin("Online"));
        away.setTitle(model.withMargin("Away"));
        online.show(model.accounts(FleetView.Totals::online), model.history(FleetView.Totals::online));
        away.show(model.accounts(FleetView.Totals::away), model.history(FleetView.Totals::away));
        Widgets.setShown(openIncident, model.incident().isPresent());
        show(connections, Figure.CONNECTIONS, FleetView.Totals::connections, Formats::count);
        show(heartbeats, Figure.HEARTBEATS, FleetView.Totals::heartbeatsPerSecond, Formats::rate);
        show(pushes, Figure.PUSHES, FleetView.Totals::pushesPerSecond, Formats::rate);
        model.sendsEvents().filter(sends -> sends != showsEvents).ifPresent(sends -> {
            showsEvents = sends;
            layOutStats();
        });
        Function<FleetView.Totals, Number> waiting = totals -> requireNonNullElse(totals.eventsWaiting(), 0L);
        events.show(model.total(waiting, Formats::count), model.history(waiting));
        problems.show(model.findings().stream().map(links::of).toList(), model.whyNoFindings());
        recent.show(model.recent().stream().map(links::of).toList(), model.whyNoEvents());
        if (clientAccess != null && context.sharedFeeds().fleet().value().isPresent()) {
            clientAccess.show(
                    model.nodeForClients(requireNonNull(context.clientAccess()).socket()));
        }
        updateMap();
    }

    @Override
    public Status freshness() {
        return context.fleetStatus();
    }

    @Override
    public List<Feed<?>> feeds() {
        return Stream.concat(model.feeds().stream(), Stream.of(heat.feed())).toList();
    }

    private void layOutStats() {
        stats.getChildren()
                .setAll(
                        showsEvents
                                ? Widgets.evenColumns(online, away, connections, heartbeats, pushes, events)
                                : Widgets.evenColumns(online, away, connections, heartbeats, pushes));
    }

    private void updateMap() {
        UserHeatmap drawn = heat.users(MapArea.of(map));
        map.setShapes(drawn.userShapes());
        mapNote.setText(heat.whyWithheld().orElse(drawn.legendNote()));
    }

    private void show(
            StatCard stat, Figure kept, Function<FleetView.Totals, Number> figure, Function<Number, String> format) {
        stat.show(model.total(figure, format), model.history(kept, figure));
    }
}

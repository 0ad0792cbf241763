package dev.muster.console.shell;

import static java.util.Objects.requireNonNull;

import dev.muster.console.action.Action;
import dev.muster.console.action.Actions;
import dev.muster.console.action.Gate;
import dev.muster.console.action.Outcome;
import dev.muster.console.live.Link;
import dev.muster.console.live.Live;
import dev.muster.console.live.Reading;
import dev.muster.console.live.Status;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Navigator;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.screen.drills.DrillsView;
import dev.muster.console.screen.fanout.FanoutView;
import dev.muster.console.screen.leases.LeasesView;
import dev.muster.console.screen.map.MapScreenView;
import dev.muster.console.screen.nodes.NodesView;
import dev.muster.console.screen.overview.OverviewView;
import dev.muster.console.screen.riders.RidersView;
import dev.muster.console.screen.shards.ShardsScreenView;
import dev.muster.console.screen.sweeps.SweepsView;
import dev.muster.console.screen.timeline.TimelineView;
import dev.muster.console.screen.users.UsersView;
import dev.muster.console.widget.Buttons;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Sheets;
import dev.muster.console.widget.StatusLabel;
import dev.muster.core.drills.Drills;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.DeploymentView;
import dev.muster.maps.Atlas;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.controlsfx.control.Notifications;
import org.jspecify.annotations.Nullable;

/** An open deployment: the banner, the navigation, and one screen at a time. Each screen is built when first shown. */
final class Workspace implements Navigator, AutoCloseable {
    private static final javafx.util.Duration NOTICE_LASTS = javafx.util.Duration.seconds(6);
    private static final double NOTICE_PIXELS = 400;

    private final Context context;
    private final Map<ScreenName, Screen> screens = new EnumMap<>(ScreenName.class);
    private final Map<ScreenName, Button> tabs = new EnumMap<>(ScreenName.class);
    private final Label title = Parts.whole(Parts.named("screen-title", Parts.text("", Css.HEADING)));
    private final Label purpose = Parts.whole(Parts.text("", Css.MUTED));
    private final StatusLabel freshness = Parts.named("freshness", new StatusLabel());
    private final StackPane body = Parts.growing(new StackPane());
    private final BorderPane root = new BorderPane();
    private final @Nullable Drills drills;
    private @Nullable Screen current;

    Workspace(Link link, Loop loop, Sheets sheets, CompletableFuture<Atlas> atlas, List<Action> ofTheWindow) {
        Live live = new Live(link.inspector(), loop);
        Buttons buttons = new Buttons(new Actions(new Gate(link, loop), loop, this::announce));
        context = new Context(live, buttons, sheets, this, atlas, link.doorway());
        drills = link.drills();
        for (ScreenName name : ScreenName.values()) {
            if (name != ScreenName.DRILLS || drills != null) {
                Action go = Action.show(name.title(), name.icon(), () -> go(name, ""))
                        .on("Shortcut+" + (name == ScreenName.DRILLS ? "D" : (tabs.size() + 1) % 10));
                tabs.put(name, Parts.named("go-" + name.word(), buttons.of(go, Css.FLAT)));
            }
        }
        Action palette = Action.show("Find an action", Icon.PALETTE, new Palette(context)::open)
                .on("Shortcut+K");
        new Vigil(context, link.useToken()).start();
        VBox navigation = Css.styled(new VBox(Css.STEP / 2, tabs.values().toArray(Node[]::new)), Css.NAVIGATION);
        navigation
                .getChildren()
                .addAll(Parts.gap(), new RequestRate(live, link.useToken() == null ? "commands" : "requests"));
        VBox page = Parts.stack(Parts.line(title, purpose, Parts.gap(), freshness), body);
        page.setPadding(new Insets(1.5 * Css.STEP, 2 * Css.STEP, 2 * Css.STEP, 2 * Css.STEP));
        root.setTop(new Banner(
                link.kind(),
                context,
                Stream.concat(Stream.of(palette), ofTheWindow.stream()).toList()));
        root.setLeft(navigation);
        root.setCenter(Parts.growing(page));
        // The shards are read at the same pace as the fleet, so following one of them refreshes each screen once a
        // second.
        Parts.watch(
                this::refresh, live.fleet().reading(), live.shards().reading().map(Reading::getClass));
    }

    Region root() {
        return root;
    }

    Actions actions() {
        return context.actions();
    }

    CompletableFuture<DeploymentView> identified() {
        return context.live().identified();
    }

    CompletableFuture<Refusal> replaced() {
        return context.live().replaced();
    }

    @Override
    public void go(ScreenName wanted, String id) {
        ScreenName name = tabs.containsKey(wanted) ? wanted : ScreenName.OVERVIEW;
        stopFeeds();
        context.actions().enter(name);
        Screen screen = screens.computeIfAbsent(name, this::build);
        current = screen;
        screen.feeds().forEach(feed -> feed.setRunning(true));
        tabs.forEach((each, tab) -> tab.pseudoClassStateChanged(Css.CURRENT, each == name));
        title.setText(name.title());
        purpose.setText(name.purpose());
        body.getChildren().setAll(screen.root());
        requireNonNull(tabs.get(name)).requestFocus();
        refresh();
        screen.turnTo(id);
    }

    @Override
    public void close() {
        stopFeeds();
        context.live().close();
        context.actions().gate().lock();
    }

    private Screen build(ScreenName name) {
        Screen screen = switch (name) {
            case OVERVIEW -> new OverviewView(context);
            case SHARDS -> new ShardsScreenView(context);
            case MAP -> new MapScreenView(context);
            case LEASES -> new LeasesView(context);
            case FANOUT -> new FanoutView(context);
            case USERS -> new UsersView(context);
            case NODES -> new NodesView(context);
            case SWEEPS -> new SweepsView(context);
            case RIDERS -> new RidersView(context);
            case TIMELINE -> new TimelineView(context);
            case DRILLS -> new DrillsView(context, requireNonNull(drills));
        };
        screen.feeds().forEach(feed -> feed.reading().addListener((reading, before, latest) -> refresh()));
        return screen;
    }

    private void refresh() {
        if (current != null) {
            current.refresh();
            freshness.show(current.freshness());
        }
    }

    private void stopFeeds() {
        if (current != null) {
            current.feeds().forEach(feed -> feed.setRunning(false));
        }
    }

    private void announce(Outcome outcome) {
        if (root.getScene() != null) {
            StatusLabel headline = Parts.named("outcome", Css.styled(new StatusLabel(), Css.STRONG));
            headline.show(new Status(
                    outcome.kind().tone(),
                    outcome.action() + ": " + outcome.kind().word().replace('-', ' ')));
            Label detail = Parts.named("outcome-detail", Parts.paragraph(outcome.detail()));
            detail.setPrefWidth(NOTICE_PIXELS);
            VBox words = new VBox(Css.STEP / 2, headline, detail);
            Notifications.create()
                    .owner(root.getScene().getWindow())
                    .graphic(words)
                    .hideCloseButton()
                    .hideAfter(NOTICE_LASTS)
                    .show();
        }
    }
}

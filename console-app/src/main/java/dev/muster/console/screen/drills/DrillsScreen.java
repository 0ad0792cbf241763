package dev.muster.console.screen.drills;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Widgets;
import dev.muster.core.drills.Drills;
import dev.muster.core.drills.ManualPhone;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class DrillsScreen implements Screen {
    private static final Duration PHONE_POLL_INTERVAL = ofMillis(200);

    private record Drill(
            String title,
            Icon icon,
            String whatToExpect,
            ScreenName screen,
            Function<Drills, CompletableFuture<String>> run) {}

    private static final List<Drill> DRILLS = List.of(
            new Drill(
                    "Kill a node",
                    Icon.NODES,
                    "Its clients move to the others while their leases live, so they stay online.",
                    ScreenName.NODES,
                    Drills::killNode),
            new Drill(
                    "Fail a shard",
                    Icon.SHARDS,
                    "The nodes put back whatever it lost, and nobody is declared offline for that.",
                    ScreenName.TIMELINE,
                    Drills::failShard),
            new Drill(
                    "Lose the live store",
                    Icon.DELETE,
                    "Every node puts its leases back. Watch the restored ones under Taken.",
                    ScreenName.LEASES,
                    Drills::loseLiveStore),
            new Drill(
                    "Reconnect storm",
                    Icon.DRILLS,
                    "The grace period and the debounce keep nearly all of it from watchers.",
                    ScreenName.FANOUT,
                    Drills::reconnectStorm),
            new Drill(
                    "Stadium",
                    Icon.CROWD,
                    "Its cell turns split and then direct, and nobody blinks out.",
                    ScreenName.MAP,
                    Drills::stadium));

    /** Faults to find. They lead to the overview, where somebody on call would begin. */
    private static final List<Drill> TO_FIND = List.of(
            new Drill("Stall a node", Icon.PAUSE, "", ScreenName.OVERVIEW, Drills::stallNode),
            new Drill("Slow a shard", Icon.LEASES, "", ScreenName.OVERVIEW, Drills::slowShard),
            new Drill("Flood from one user", Icon.USERS, "", ScreenName.OVERVIEW, Drills::floodFromOneUser),
            new Drill("Bad app release", Icon.PHONE, "", ScreenName.OVERVIEW, Drills::badRelease));

    private final ScreenContext context;
    private final Drills drills;
    private final List<PhonePanel> phones;
    private final RangeDiagram diagram;
    private final Feed<List<ManualPhone.Display>> displays;
    private final VBox root;

    public DrillsScreen(ScreenContext context, Drills drills) {
        this.context = context;
        this.drills = drills;
        Region cards = Widgets.evenColumns(DRILLS.stream().map(this::card).toArray(Node[]::new));
        phones = drills.phones().stream()
                .map(phone -> new PhonePanel(phone, context.buttons()))
                .toList();
        diagram = new RangeDiagram(drills.phones());
        displays = new Feed<>(context.sharedFeeds().loop(), PHONE_POLL_INTERVAL);
        displays.setQuery(() -> completedFuture(
                drills.phones().stream().map(ManualPhone::display).toList()));
        VBox middle = Widgets.panel(
                "Two friends",
                "drag a phone; each sees "
                        + Formats.count(drills.phones().get(0).radius()) + " m",
                diagram);
        HBox toFind = Widgets.hbox(TO_FIND.stream().map(this::button).toArray(Node[]::new));
        toFind.getChildren()
                .addAll(
                        Widgets.text("Each lasts 90 s.", Css.MUTED),
                        Widgets.link(
                                "Find its cause from Overview",
                                () -> context.navigator().go(ScreenName.OVERVIEW, "")));
        root = Widgets.vbox(
                cards,
                Widgets.panel(toFind),
                Widgets.growing(Widgets.evenColumns(phones.get(0), middle, phones.get(1))));
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        phones.forEach(PhonePanel::refresh);
        diagram.requestLayout();
    }

    @Override
    public Status freshness() {
        return context.fleetStatus();
    }

    @Override
    public List<Feed<?>> feeds() {
        return List.of(displays);
    }

    private Button button(Drill drill) {
        return context.buttons()
                .create(Action.change(
                        drill.title(),
                        drill.icon(),
                        operator -> operator.note("Drill: " + drill.title())
                                .thenCompose(noted -> drill.run().apply(drills))));
    }

    private VBox card(Drill drill) {
        return Widgets.panel(
                button(drill),
                Widgets.paragraph(drill.whatToExpect(), Css.MUTED),
                Widgets.link(
                        "Watch on " + drill.screen().title(),
                        () -> context.navigator().go(drill.screen(), "")));
    }
}

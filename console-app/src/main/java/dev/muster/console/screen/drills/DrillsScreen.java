package dev.muster.console.screen.drills;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.widget.Widgets;
import dev.muster.core.drills.Drill;
import dev.muster.core.drills.DrillRun;
import dev.muster.core.drills.Drills;
import dev.muster.core.drills.ManualPhone;
import dev.muster.core.model.State;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** Two phones to control by hand, and a card for each drill. */
public final class DrillsScreen implements Screen {
    private static final Duration POLL_INTERVAL = ofMillis(200);
    private static final double PHONE_WIDTH = 244;

    // A little more than the room that the smallest window gives.
    private static final double FULL_WIDTH = 1_120;
    private static final double FULL_HEIGHT = 660;

    private static final int CARDS_ACROSS = 2;

    private static final List<String> OPENING_LINES = List.of("Coming to the match?", "On my way. Can you see me?");

    private record Offer(Drill drill, String title, Icon icon) {}

    /** {@code subject} is what its link selects on {@code screen}. */
    private record Card(Offer offer, String whatToExpect, ScreenName screen, String subject) {}

    private static final List<Card> CARDS = List.of(
            new Card(
                    new Offer(Drill.KILL_NODE, "Kill a node", Icon.NODES),
                    "Its clients move to the other nodes while their leases last, so their friends should notice nothing.",
                    ScreenName.NODES,
                    ""),
            new Card(
                    new Offer(Drill.MATCH_DAY, "Match day", Icon.CROWD),
                    "A crowd streams into Old Trafford. Its cell heats up, its policy steps up, and all of it ebbs in about 4 min.",
                    ScreenName.MAP,
                    Drills.MATCH_GEOHASH),
            new Card(
                    new Offer(Drill.GHOSTS, "Leave ghosts", Icon.GHOSTS),
                    "Users stay stored as online, although their leases are gone. No node knows, so only a sweep finds them.",
                    ScreenName.SWEEPS,
                    ""),
            new Card(
                    new Offer(Drill.RECONNECT_STORM, "Reconnect storm", Icon.DRILLS),
                    "Every device drops and dials again at once. Those that get back within the grace period stay online.",
                    ScreenName.FANOUT,
                    ""),
            new Card(
                    new Offer(Drill.FAIL_SHARD, "Fail a shard", Icon.SHARDS),
                    "The nodes put back whatever it lost, and nobody should be declared offline for that.",
                    ScreenName.TIMELINE,
                    ""),
            new Card(
                    new Offer(Drill.LOSE_LIVE_STORE, "Lose the live store", Icon.DELETE),
                    "Every node puts its leases back. Watch the restored ones under Taken.",
                    ScreenName.LEASES,
                    ""));

    /** Faults to find. They share a card, which leads to the overview, where somebody on call would begin. */
    private static final List<Offer> TO_FIND = List.of(
            new Offer(Drill.STALL_NODE, "Stall a node", Icon.PAUSE),
            new Offer(Drill.SLOW_SHARD, "Slow a shard", Icon.LEASES),
            new Offer(Drill.FLOOD, "Flood from one user", Icon.USERS),
            new Offer(Drill.BAD_RELEASE, "Bad app release", Icon.PHONE));

    private final ScreenContext context;
    private final Drills drills;
    private final List<PhonePanel> phones;
    private final List<Runnable> cardRefreshes = new ArrayList<>();

    /** The phones and the drills are read directly. This only has the screen refreshed often enough for a countdown. */
    private final Feed<Instant> ticks;

    private final Region root;
    private int linesSaid;

    public DrillsScreen(ScreenContext context, Drills drills) {
        this.context = context;
        this.drills = drills;
        phones = IntStream.range(0, drills.phones().size())
                .mapToObj(side -> new PhonePanel(drills.phones().get(side), side, context.buttons(), context.basemap()))
                .toList();
        for (PhonePanel phone : phones) {
            phone.setMinWidth(Region.USE_PREF_SIZE);
            phone.setPrefWidth(PHONE_WIDTH);
        }
        drills.phones().forEach(phone -> phone.become(State.ONLINE));
        ticks = new Feed<>(context.sharedFeeds().loop(), POLL_INTERVAL);
        ticks.setQuery(() -> completedFuture(Instant.now()));

        VBox cards = Widgets.withId("drill-cards", Widgets.growing(Widgets.vbox()));
        for (int first = 0; first < CARDS.size(); first += CARDS_ACROSS) {
            Node[] row = CARDS.subList(first, first + CARDS_ACROSS).stream()
                    .map(this::card)
                    .toArray(Node[]::new);
            cards.getChildren().add(Widgets.growing(Widgets.evenColumns(row)));
        }
        cards.getChildren().add(Widgets.growing(faultsToFind()));
        HBox pair = Widgets.withId("phones", new HBox(2 * Css.SPACING, phones.toArray(Node[]::new)));
        root = new Enlarged(new HBox(2 * Css.SPACING, pair, cards), FULL_WIDTH, FULL_HEIGHT);
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        Instant now = Instant.now();
        phones.forEach(phone -> phone.refresh(now));
        cardRefreshes.forEach(Runnable::run);
        sayNextOpeningLine();
    }

    @Override
    public Status freshness() {
        return context.fleetStatus();
    }

    @Override
    public List<Feed<?>> feeds() {
        return List.of(ticks);
    }

    /** The phones take turns, each once the line before has reached it. */
    private void sayNextOpeningLine() {
        ManualPhone speaker = drills.phones().get(linesSaid % 2);
        if (linesSaid < OPENING_LINES.size()
                && speaker.display().messages().size() == linesSaid
                && drills.phones().stream().allMatch(phone -> phone.display().isConnected())) {
            speaker.say(OPENING_LINES.get(linesSaid++));
        }
    }

    private VBox card(Card card) {
        Node link = Widgets.withId(
                "watch-" + card.offer().drill().word(),
                Widgets.link(
                        (card.offer().drill() == Drill.GHOSTS ? "Repair on " : "Watch on ")
                                + card.screen().title(),
                        () -> context.navigator().go(card.screen(), card.subject())));
        HBox top = Widgets.hbox(button(card.offer()), Widgets.spacer(), link);
        return panel("drill-" + card.offer().drill().word(), top, card.whatToExpect(), List.of(card.offer()));
    }

    private VBox faultsToFind() {
        FlowPane top = new FlowPane(
                Css.SPACING / 2,
                Css.SPACING / 2,
                TO_FIND.stream().map(this::button).toArray(Node[]::new));
        VBox panel = panel("drill-to-find", top, "Faults to find, as you would on call. Each lasts 90 s.", TO_FIND);
        panel.getChildren()
                .add(Widgets.link(
                        "Find its cause from Overview",
                        () -> context.navigator().go(ScreenName.OVERVIEW, "")));
        return panel;
    }

    /** Returns a panel that shows the latest run of any of these drills. */
    private VBox panel(String id, Node top, String whatToExpect, List<Offer> offers) {
        RunView view = Widgets.growing(new RunView(whatToExpect));
        VBox panel = Widgets.withId(id, Css.styled(new VBox(Css.SPACING / 2, top, view), Css.PANEL, Css.DRILL_CARD));
        cardRefreshes.add(() -> {
            Optional<DrillRun> latest = offers.stream()
                    .flatMap(offer -> drills.latest(offer.drill()).stream())
                    .max(Comparator.comparing(DrillRun::began));
            view.show(latest);
            panel.pseudoClassStateChanged(
                    Css.CURRENT, latest.filter(run -> !run.isOver()).isPresent());
        });
        return panel;
    }

    private Button button(Offer offer) {
        return context.buttons()
                .create(Action.change(
                        offer.title(),
                        offer.icon(),
                        operator -> operator.note("Drill: " + offer.title())
                                .thenCompose(noted -> drills.start(offer.drill()))));
    }
}

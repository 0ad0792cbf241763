package dev.muster.console.screen.drills;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.action.Action;
import dev.muster.console.live.Feed;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.widget.Parts;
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
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class DrillsView implements Screen {
    private static final Duration PHONES_EVERY = ofMillis(200);

    private record Drill(
            String title, Icon icon, String watch, ScreenName where, Function<Drills, CompletableFuture<String>> run) {}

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

    private final Context context;
    private final Drills drills;
    private final List<PhonePanel> phones;
    private final Ground ground;
    private final Feed<List<ManualPhone.Display>> displays;
    private final VBox root;

    public DrillsView(Context context, Drills drills) {
        this.context = context;
        this.drills = drills;
        Region cards = Parts.evenColumns(DRILLS.stream().map(this::card).toArray(Node[]::new));
        phones = drills.phones().stream()
                .map(phone -> new PhonePanel(phone, context.buttons()))
                .toList();
        ground = new Ground(drills.phones());
        displays = new Feed<>(context.live().loop(), PHONES_EVERY);
        displays.follow(() -> completedFuture(
                drills.phones().stream().map(ManualPhone::display).toList()));
        VBox middle = Parts.panel(
                "Two friends",
                "drag a phone; each sees " + Words.count(drills.phones().get(0).radius()) + " m",
                ground);
        root = Parts.stack(cards, Parts.growing(Parts.evenColumns(phones.get(0), middle, phones.get(1))));
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        phones.forEach(PhonePanel::refresh);
        ground.requestLayout();
    }

    @Override
    public Status freshness() {
        return context.fleetFreshness();
    }

    @Override
    public List<Feed<?>> feeds() {
        return List.of(displays);
    }

    private VBox card(Drill drill) {
        Button run = context.buttons()
                .of(Action.change(
                        drill.title(),
                        drill.icon(),
                        operator -> operator.note("Drill: " + drill.title())
                                .thenCompose(noted -> drill.run().apply(drills))));
        return Parts.panel(
                run,
                Parts.paragraph(drill.watch(), Css.MUTED),
                Parts.link(
                        "Watch on " + drill.where().title(),
                        () -> context.navigator().go(drill.where(), "")));
    }
}

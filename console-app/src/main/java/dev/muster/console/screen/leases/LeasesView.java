package dev.muster.console.screen.leases;

import dev.muster.console.action.Action;
import dev.muster.console.live.Feed;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.widget.Choice;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.Meter;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Stat;
import dev.muster.console.widget.Table;
import dev.muster.core.model.State;
import dev.muster.core.ops.LeasePage.Row;
import dev.muster.core.ops.LeaseStats;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class LeasesView implements Screen {
    private static final double COUNTDOWN_PIXELS = 56;
    private static final double LOW_SHARE = 1.0 / 3;

    private final Context context;
    private final LeasesViewModel model;
    private final TimeLeftChart timeLeft = new TimeLeftChart();
    private final Stat renewed = new Stat("renewed", "Renewed/s");
    private final Map<LeasesViewModel.Flow, Stat> flows = new LinkedHashMap<>();
    private final Choice node = new Choice("lease-node", "All nodes");
    private final Label pageNumber = Parts.whole(Parts.named("page", Parts.text("", Css.MUTED)));
    private final Button previous;
    private final Button next;
    private final Table<Row> devices;
    private final VBox root;

    public LeasesView(Context context) {
        this.context = context;
        model = new LeasesViewModel(context.live());
        LeasesViewModel.FLOWS.forEach(flow ->
                flows.put(flow, new Stat(flow.name().toLowerCase(Locale.ROOT), flow.name() + "/s")));
        devices = new Table<>(
                "devices",
                "Devices",
                context.buttons(),
                row -> List.of(row.user(), row.device(), row.connectedAt()),
                List.of(
                        context.userColumn(240, Row::user),
                        Column.text("Device", 160, row -> row.device().value()),
                        Column.status("State", 104, row -> Status.of(row.state())),
                        context.nodeColumn(120, Row::node),
                        Column.text("Connected", 184, row -> Words.dateAndTime(row.connectedAt())),
                        Column.<Row, Long>figure("Lease left", 200, Row::leaseMs, Words::countdown)
                                .drawn(this::countdown)));
        devices.setOnOpen(
                row -> context.navigator().go(ScreenName.USERS, row.user().value()));

        Choice state = new Choice("lease-state", "Any state");
        state.offer(Arrays.stream(State.values()).map(Words::of).toList());
        CheckBox expiring = Parts.whole(Parts.named("expiring", new CheckBox("About to expire")));
        previous = Parts.named(
                "previous-page",
                context.buttons().icon(Action.show("Previous page", Icon.PREVIOUS, model::previousPage)));
        next = Parts.named("next-page", context.buttons().icon(Action.show("Next page", Icon.NEXT, model::nextPage)));
        devices.addTools(node, state, expiring, Parts.line(previous, pageNumber, next));
        Parts.watch(
                () -> model.filter(
                        node.picked().orElse(null),
                        state.picked()
                                .map(word -> State.valueOf(word.toUpperCase(Locale.ROOT)))
                                .orElse(null),
                        expiring.isSelected()),
                node.valueProperty(),
                state.valueProperty(),
                expiring.selectedProperty());

        List<Stat> stats = List.copyOf(flows.values());
        root = Parts.stack(
                Parts.columns(
                        List.of(2, 1, 1),
                        timeLeft,
                        Parts.stack(stats.get(0), stats.get(1)),
                        Parts.stack(renewed, stats.get(2))),
                devices);
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        Optional<LeaseStats> stats = model.stats();
        timeLeft.show(stats, context.live().whyNoLoad());
        flows.forEach((flow, stat) -> stat.show(model.rate(flow), model.causes(flow)));
        renewed.show(
                Words.rate(stats.map(LeaseStats::renewedPerSecond).orElse(null)),
                Words.rate(stats.map(LeaseStats::failedPerSecond).orElse(null)) + " failed");
        node.offer(model.nodes());
        devices.show(model.rows(), model.whyNoRows());
        pageNumber.setText("Page " + model.pageNumber());
        previous.setDisable(model.pageNumber() == 1);
        next.setDisable(model.page().value().isPresent() && !model.hasNextPage());
    }

    @Override
    public Status freshness() {
        return model.freshness();
    }

    @Override
    public List<Feed<?>> feeds() {
        return List.of(model.page());
    }

    private Column.Graphic<Row> countdown() {
        Meter meter = new Meter();
        Label left = Parts.text("");
        left.setMinWidth(COUNTDOWN_PIXELS);
        left.setAlignment(Pos.CENTER_RIGHT);
        return new Column.Graphic<>(Parts.line(meter, left), row -> {
            meter.show(model.shareLeft(row), model.shareLeft(row) < LOW_SHARE ? Tone.WARNING : Tone.GOOD);
            left.setText(Words.countdown(row.leaseMs()));
        });
    }
}

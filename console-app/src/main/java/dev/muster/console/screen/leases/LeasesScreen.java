package dev.muster.console.screen.leases;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.Dropdown;
import dev.muster.console.widget.Meter;
import dev.muster.console.widget.StatCard;
import dev.muster.console.widget.Widgets;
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

public final class LeasesScreen implements Screen {
    private static final double COUNTDOWN_PIXELS = 56;
    private static final double LOW_SHARE = 1.0 / 3;

    private final ScreenContext context;
    private final LeasesViewModel model;
    private final TimeLeftChart timeLeft = new TimeLeftChart();
    private final StatCard renewed = new StatCard("renewed", "Renewed/s");
    private final Map<LeasesViewModel.Flow, StatCard> flows = new LinkedHashMap<>();
    private final Dropdown node = new Dropdown("lease-node", "All nodes");
    private final Label pageNumber = Widgets.unshrinkable(Widgets.withId("page", Widgets.text("", Css.MUTED)));
    private final Button previous;
    private final Button next;
    private final DataTable<Row> devices;
    private final VBox root;

    public LeasesScreen(ScreenContext context) {
        this.context = context;
        model = new LeasesViewModel(context.sharedFeeds());
        LeasesViewModel.FLOWS.forEach(flow ->
                flows.put(flow, new StatCard(flow.name().toLowerCase(Locale.ROOT), flow.name() + "/s")));
        devices = new DataTable<>(
                "devices",
                "Devices",
                context.buttons(),
                row -> List.of(row.user(), row.device(), row.connectedAt()),
                List.of(
                        context.userColumn(240, Row::user),
                        Column.text("Device", 160, row -> row.device().value()),
                        Column.status("State", 104, row -> Status.of(row.state())),
                        context.nodeColumn(120, Row::node),
                        Column.text("Connected", 184, row -> Formats.dateAndTime(row.connectedAt())),
                        Column.<Row, Long>figure("Lease left", 200, Row::leaseMs, Formats::countdown)
                                .withGraphic(this::countdown)));
        devices.setOnOpen(
                row -> context.navigator().go(ScreenName.USERS, row.user().value()));

        devices.setSearch("A user's id or name", model::search, row -> model.isSearching());
        devices.setWhyNoMatch("Searching…");

        Dropdown state = new Dropdown("lease-state", "Any state");
        state.setOptions(Arrays.stream(State.values()).map(Formats::label).toList());
        CheckBox expiring = Widgets.unshrinkable(Widgets.withId("expiring", new CheckBox("About to expire")));
        previous = Widgets.withId(
                "previous-page",
                context.buttons().iconOnly(Action.show("Previous page", Icon.PREVIOUS, model::previousPage)));
        next = Widgets.withId(
                "next-page", context.buttons().iconOnly(Action.show("Next page", Icon.NEXT, model::nextPage)));
        devices.addTools(node, state, expiring, Widgets.hbox(previous, pageNumber, next));
        Widgets.runNowAndOnChange(
                () -> model.filter(
                        node.picked().orElse(null),
                        state.picked()
                                .map(word -> State.valueOf(word.toUpperCase(Locale.ROOT)))
                                .orElse(null),
                        expiring.isSelected()),
                node.valueProperty(),
                state.valueProperty(),
                expiring.selectedProperty());

        List<StatCard> stats = List.copyOf(flows.values());
        root = Widgets.vbox(
                Widgets.columns(
                        List.of(2, 1, 1),
                        timeLeft,
                        Widgets.vbox(stats.get(0), stats.get(1)),
                        Widgets.vbox(renewed, stats.get(2))),
                devices);
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        Optional<LeaseStats> stats = model.stats();
        timeLeft.show(stats, context.sharedFeeds().whyNoLoad());
        flows.forEach((flow, stat) -> stat.show(model.rate(flow), model.causes(flow)));
        renewed.show(
                Formats.rate(stats.map(LeaseStats::renewedPerSecond).orElse(null)),
                Formats.rate(stats.map(LeaseStats::failedPerSecond).orElse(null)) + " failed");
        node.setOptions(model.nodes());
        devices.show(model.rows(), model.whyNoRows());
        pageNumber.setText(model.isSearching() ? "All pages" : "Page " + model.pageNumber());
        previous.setDisable(model.isSearching() || model.pageNumber() == 1);
        next.setDisable(model.page().value().isPresent() && !model.hasNextPage());
    }

    @Override
    public Status freshness() {
        return model.freshness();
    }

    @Override
    public List<Feed<?>> feeds() {
        return List.of(model.page(), context.sharedFeeds().everyNode());
    }

    private Column.Graphic<Row> countdown() {
        Meter meter = new Meter();
        Label left = Widgets.text("");
        left.setMinWidth(COUNTDOWN_PIXELS);
        left.setAlignment(Pos.CENTER_RIGHT);
        return new Column.Graphic<>(Widgets.hbox(meter, left), row -> {
            meter.show(model.shareLeft(row), model.shareLeft(row) < LOW_SHARE ? Tone.WARNING : Tone.GOOD);
            left.setText(Formats.countdown(row.leaseMs()));
        });
    }
}

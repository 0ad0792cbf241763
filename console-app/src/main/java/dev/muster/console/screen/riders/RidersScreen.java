package dev.muster.console.screen.riders;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.SegmentedControl;
import dev.muster.console.widget.StatCard;
import dev.muster.console.widget.TermTooltips;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import dev.muster.core.ops.RiderQueries;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.TextField;
import javafx.scene.layout.Region;

/** The online riders or the nearest ones, beside a map and under one filter, or else one rider's page. */
public final class RidersScreen implements Screen {
    private enum Page implements WireEnum {
        ONLINE,
        NEAREST,
        RIDER
    }

    private static final double ID_PIXELS = 176;

    private final RidersViewModel model;
    private final RiderViewModel rider;
    private final SegmentedControl<Page> page;
    private final RiderFilterBar filters;
    private final TextField id = Widgets.field("rider-id", "Rider id");
    private final StatCard online = new StatCard("riders-online", "Riders online");
    private final StatCard queued = new StatCard("riders-queued", "Pings queued");
    private final RidersMap map;
    private final DataTable<RiderQueries.OnlineRider> onlineTable;
    private final DataTable<RidersViewModel.RankedRider> nearest;
    private final RiderView riderView;
    private final Region fleet;
    private final Region root;

    public RidersScreen(ScreenContext context) {
        ActionButtons buttons = context.buttons();
        model = new RidersViewModel(context.sharedFeeds());
        rider = new RiderViewModel(context.sharedFeeds());
        page = new SegmentedControl<>(buttons, Icon.RIDERS, List.of(Page.values()), Formats::label);
        filters = new RiderFilterBar(buttons, model, this::refresh);
        map = new RidersMap(context, model, () -> page.chosen().set(Page.NEAREST));
        filters.zone().addListener((zone, before, latest) -> map.showZone());
        onlineTable = onlineTable(buttons);
        nearest = nearestTable(buttons);
        riderView = new RiderView(context, rider);
        id.setPrefWidth(ID_PIXELS);
        id.setOnAction(event ->
                context.actions().run(Action.show("Show a rider", Icon.SEARCH, () -> open(new UserId(id.getText())))));
        ActiveTimeExport export = new ActiveTimeExport(context.dialogs(), context.actions(), context.sharedFeeds());
        Button exportAll = buttons.create(Action.show("Export all…", Icon.EXPORT, export::open), Css.FLAT);
        exportAll.setTooltip(TermTooltips.wrapped("Saves every rider's active time per day as CSV."));
        fleet = Widgets.growing(Widgets.columns(
                List.of(38, 62),
                Widgets.vbox(Widgets.evenColumns(online, queued), Widgets.growing(map.root())),
                Widgets.vbox(onlineTable, nearest)));
        root = Widgets.vbox(Widgets.hbox(page, filters, Widgets.spacer(), id, exportAll), fleet, riderView.root());
        Stream.of(onlineTable, nearest, riderView.root()).forEach(part -> TermTooltips.install(part, RiderText.TERMS));
        page.chosen().addListener((chosen, before, latest) -> rider.setShown(latest == Page.RIDER));
        Widgets.runNowAndOnChange(this::refresh, page.chosen());
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        Page shown = page.chosen().get();
        Widgets.setShown(fleet, shown != Page.RIDER);
        Widgets.setShown(filters, shown != Page.RIDER);
        Widgets.setShown(riderView.root(), shown == Page.RIDER);
        if (shown == Page.RIDER) {
            riderView.refresh();
            return;
        }
        online.show(
                Formats.count(
                        model.online().map(RiderQueries.OnlineRiders::online).orElse(null)),
                model.listedNote());
        queued.show(
                Formats.count(
                        model.online().map(RiderQueries.OnlineRiders::unsaved).orElse(null)),
                "waiting for the durable store");
        Widgets.setShown(onlineTable, shown == Page.ONLINE);
        Widgets.setShown(nearest, shown == Page.NEAREST);
        onlineTable.show(model.listed(), model.whyNoneListed());
        nearest.show(model.nearest(), model.whyNoneNear());
        filters.refresh();
        map.refresh();
    }

    @Override
    public void navigateTo(String riderId) {
        if (!riderId.isEmpty()) {
            onlineTable.clearSelection();
            open(new UserId(riderId));
        }
    }

    @Override
    public String selection() {
        return rider.rider()
                .filter(any -> page.chosen().get() == Page.RIDER)
                .map(UserId::value)
                .orElse("");
    }

    @Override
    public Status freshness() {
        return page.chosen().get() == Page.RIDER && rider.rider().isPresent()
                ? rider.freshness()
                : model.freshness(page.chosen().get() == Page.NEAREST);
    }

    @Override
    public List<Feed<?>> feeds() {
        return Stream.of(model.feeds(), rider.feeds(), map.feeds())
                .flatMap(List::stream)
                .toList();
    }

    private DataTable<RiderQueries.OnlineRider> onlineTable(ActionButtons buttons) {
        DataTable<RiderQueries.OnlineRider> table = new DataTable<>(
                "riders",
                "Online riders",
                buttons,
                RiderQueries.OnlineRider::rider,
                List.of(
                        Column.link("Rider", 156, row -> row.rider().value(), row -> open(row.rider())),
                        Column.text("Status", 56, row -> RiderText.status(row.status())),
                        Column.text("Tags", 104, row -> RiderText.tags(row.tags())),
                        Column.figure("Last ping", 72, row -> model.since(row.lastPingAt()), Formats::duration),
                        positionAgeColumn(),
                        Column.figure("Accuracy", 74, RiderQueries.OnlineRider::accuracy, RiderText::accuracy),
                        Column.figure(
                                "Lapses in",
                                80,
                                row -> model.since(row.onlineUntil()).negated(),
                                Formats::duration)));
        table.setWhyNoMatch("None of the listed riders has that text. The filters and the id above search them all.");
        leadToPage(table, RiderQueries.OnlineRider::rider);
        return table;
    }

    /** A node that gives a status would also give the position's time, if the rider had a position. */
    private Column<RiderQueries.OnlineRider> positionAgeColumn() {
        return new Column<>(
                "Position age",
                92,
                true,
                row -> row.positionAt() == null && row.status() != null
                        ? "No position"
                        : Formats.duration(model.positionAge(row.positionAt())),
                Comparator.comparing(
                        row -> requireNonNullElse(row.positionAt(), Instant.MIN), Comparator.reverseOrder()),
                null);
    }

    private DataTable<RidersViewModel.RankedRider> nearestTable(ActionButtons buttons) {
        DataTable<RidersViewModel.RankedRider> table = new DataTable<>(
                "nearest",
                "Nearest free riders",
                buttons,
                row -> row.rider().rider(),
                List.of(
                        Column.figure("No.", 40, RidersViewModel.RankedRider::rank, Formats::count),
                        Column.link(
                                "Rider",
                                180,
                                row -> row.rider().rider().value(),
                                row -> open(row.rider().rider())),
                        Column.figure(
                                "Distance", 88, row -> row.rider().meters(), meters -> Formats.count(meters) + " m"),
                        Column.figure(
                                "Last ping", 80, row -> model.since(row.rider().lastPingAt()), Formats::duration),
                        Column.figure(
                                "Position age",
                                96,
                                row -> model.positionAge(row.rider().positionAt()),
                                Formats::duration),
                        Column.figure("Accuracy", 80, row -> row.rider().accuracy(), RiderText::accuracy)));
        leadToPage(table, row -> row.rider().rider());
        return table;
    }

    /** Selecting a row chooses its rider, and opening it shows their page. */
    private <T> void leadToPage(DataTable<T> table, Function<T, UserId> riderOf) {
        table.selected()
                .map(row -> row.map(riderOf))
                .addListener((selected, before, latest) -> latest.ifPresent(this::choose));
        table.setOnOpen(row -> open(riderOf.apply(row)));
    }

    private void choose(UserId chosen) {
        id.setText(chosen.value());
        rider.choose(chosen);
    }

    private void open(UserId chosen) {
        choose(chosen);
        page.chosen().set(Page.RIDER);
    }
}

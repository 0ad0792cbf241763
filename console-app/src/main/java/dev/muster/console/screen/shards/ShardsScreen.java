package dev.muster.console.screen.shards;

import static java.util.stream.Collectors.joining;

import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.FigureGroup;
import dev.muster.console.screen.FindingNotice;
import dev.muster.console.screen.HistoryPanel;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.shards.ShardsViewModel.ServerRow;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.SegmentedControl;
import dev.muster.console.widget.Widgets;
import dev.muster.core.ops.Figure;
import dev.muster.core.ops.ShardsView.Figures;
import dev.muster.core.ops.ShardsView.SlowCommand;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.geometry.Side;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.controlsfx.control.MasterDetailPane;
import org.jspecify.annotations.Nullable;

public final class ShardsScreen implements Screen {
    private static final Set<String> REDIS_ONLY = Set.of("Memory", "Clients", "Channels", "Lag", "Latency");

    private static final String SLOW_LOG = "Slow log";
    private static final String KEYS = "Memory by keys";

    private final ScreenContext context;
    private final ShardsViewModel model;
    private final Label summary = Widgets.withId("shards-summary", Widgets.text("", Css.CAPTION));
    private final Label subject = Widgets.withId("shard-subject", Widgets.text("", Css.CAPTION));
    private final HistoryPanel history;
    private final KeyFamiliesPanel families;
    private final FindingNotice notice;
    private final DataTable<ServerRow> servers;
    private final DataTable<Map.Entry<String, SlowCommand>> slowLog;
    private final SlotBar slots;
    private final VBox root;
    private boolean showsKeys;

    public ShardsScreen(ScreenContext context) {
        this.context = context;
        model = new ShardsViewModel(context.sharedFeeds());
        servers = new DataTable<>(
                "servers",
                "Servers",
                context.buttons(),
                ServerRow::address,
                List.of(
                        Column.text("Address", 128, ServerRow::address),
                        Column.status("Role", 104, ServerRow::role),
                        Column.text("Slots", 108, ServerRow::slots),
                        figure("Ops/s", Figures::opsPerSecond, Formats::rate),
                        figure("Memory", Figures::memoryBytes, Formats::bytes),
                        figure("Keys", Figures::keys, Formats::count),
                        figure("With TTL", Figures::expiringKeys, Formats::count),
                        figure("Expired", Figures::expiredKeys, Formats::count),
                        figure("Clients", Figures::clients, Formats::count),
                        figure("Channels", Figures::channels, Formats::count),
                        figure("Lag", Figures::lagBytes, Formats::bytes),
                        figure("Latency", Figures::latency, Formats::delay)));
        slowLog = new DataTable<>(
                "slow-log",
                "Slow log",
                context.buttons(),
                entry -> entry,
                List.of(
                        Column.text(
                                "When",
                                176,
                                entry -> Formats.dateAndTime(entry.getValue().at())),
                        Column.text("Server", 128, Map.Entry::getKey),
                        Column.text("Command", 168, entry -> entry.getValue().command()),
                        Column.figure("Took", 72, entry -> entry.getValue().took(), Formats::delay)));
        slots = new SlotBar(servers::select);
        servers.addTools(subject);
        history = context.history("shard-history", FigureGroup.of(Figure.SHARD_LATENCY))
                .splitBy(Figure.Split.SHARD);
        families = new KeyFamiliesPanel(context.sharedFeeds());
        notice = new FindingNotice(
                context.sharedFeeds(), finding -> !finding.shards().isEmpty());
        SegmentedControl<String> detail =
                new SegmentedControl<>(context.buttons(), Icon.SHARDS, List.of(SLOW_LOG, KEYS), name -> name);
        Widgets.runNowAndOnChange(
                () -> {
                    showsKeys = detail.chosen().get().equals(KEYS);
                    Widgets.setShown(families, showsKeys);
                    Widgets.setShown(slowLog, !showsKeys);
                    showChosen();
                },
                detail.chosen());
        servers.addTools(detail);
        Region details = Widgets.growing(Widgets.columns(List.of(9, 11), history, Widgets.vbox(families, slowLog)));
        MasterDetailPane split = Widgets.growing(new MasterDetailPane(Side.BOTTOM, servers, details, true));
        split.setDividerPosition(0.54);
        root = Widgets.vbox(
                Widgets.panel(
                        Widgets.hbox(Widgets.unshrinkable(Widgets.text("Hash slots", Css.STRONG)), summary),
                        slots,
                        notice),
                split);
        Widgets.runNowAndOnChange(this::showChosen, servers.selected());
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        summary.setText(model.summary());
        servers.setColumnsShown(column -> !(model.isMemory() && REDIS_ONLY.contains(column.title())));
        servers.show(
                model.rows(),
                context.sharedFeeds().shards().state().get().problem().orElse("Reading…"));
        history.refresh();
        showChosen();
    }

    @Override
    public Status freshness() {
        return model.freshness();
    }

    @Override
    public void navigateTo(String address) {
        servers.select(address);
    }

    @Override
    public String selection() {
        return servers.selected().get().map(ServerRow::address).orElse("");
    }

    @Override
    public List<Feed<?>> feeds() {
        return notice.withFeeds(Stream.concat(Stream.of(families.feed()), history.feeds().stream())
                .toList());
    }

    @Override
    public boolean usesRange() {
        return true;
    }

    private void showChosen() {
        Optional<ServerRow> chosen = servers.selected().get();
        slots.show(
                model.ownedSlots(),
                chosen.map(row -> row.shard().primary().address()).orElse(""));
        subject.setText(chosen.map(row -> row.address() + " "
                        + Stream.of(row.figure(Figures::version), row.server().problem())
                                .filter(Objects::nonNull)
                                .collect(joining(" ")))
                .orElse("select one for its keys and its slow log"));
        families.show(chosen.or(() -> model.rows().stream().findFirst())
                .filter(row -> showsKeys)
                .map(row -> row.shard().primary().address())
                .orElse(""));
        slowLog.show(model.slowLog(chosen), model.whyNoSlowLog(chosen));
    }

    private static <V extends Comparable<V>> Column<ServerRow> figure(
            String title, Function<Figures, @Nullable V> which, Function<@Nullable V, String> format) {
        return Column.figure(title, 78, row -> row.figure(which), format);
    }
}

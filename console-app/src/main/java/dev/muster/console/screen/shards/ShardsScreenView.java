package dev.muster.console.screen.shards;

import static java.util.stream.Collectors.joining;

import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.shards.ShardsViewModel.Row;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Table;
import dev.muster.console.widget.Trend;
import dev.muster.core.ops.ShardsView.Figures;
import dev.muster.core.ops.ShardsView.SlowCommand;
import dev.muster.styles.Css;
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

public final class ShardsScreenView implements Screen {
    private static final Set<String> REDIS_ONLY = Set.of("Memory", "Clients", "Channels", "Lag", "Latency");

    private final Context context;
    private final ShardsViewModel model;
    private final Label summary = Parts.named("shards-summary", Parts.text("", Css.CAPTION));
    private final Label subject = Parts.named("shard-subject", Parts.text("", Css.CAPTION));
    private final Trend operations = new Trend();
    private final Table<Row> servers;
    private final Table<Map.Entry<String, SlowCommand>> slowLog;
    private final SlotBar slots;
    private final VBox root;

    public ShardsScreenView(Context context) {
        this.context = context;
        model = new ShardsViewModel(context.live());
        servers = new Table<>(
                "servers",
                "Servers",
                context.buttons(),
                Row::address,
                List.of(
                        Column.text("Address", 128, Row::address),
                        Column.status("Role", 104, Row::role),
                        Column.text("Slots", 108, Row::slots),
                        figure("Ops/s", Figures::opsPerSecond, Words::rate),
                        figure("Memory", Figures::memoryBytes, Words::bytes),
                        figure("Keys", Figures::keys, Words::count),
                        figure("With TTL", Figures::expiringKeys, Words::count),
                        figure("Expired", Figures::expiredKeys, Words::count),
                        figure("Clients", Figures::clients, Words::count),
                        figure("Channels", Figures::channels, Words::count),
                        figure("Lag", Figures::lagBytes, Words::bytes),
                        figure("Latency", Figures::latency, Words::delay)));
        slowLog = new Table<>(
                "slow-log",
                "Slow log",
                context.buttons(),
                entry -> entry,
                List.of(
                        Column.text(
                                "When",
                                176,
                                entry -> Words.dateAndTime(entry.getValue().at())),
                        Column.text("Server", 128, Map.Entry::getKey),
                        Column.text("Command", 104, entry -> entry.getValue().command()),
                        Column.figure("Took", 72, entry -> entry.getValue().took(), Words::delay)));
        slots = new SlotBar(servers::select);
        VBox chart = Parts.growing(Parts.panel(
                Parts.line(Parts.whole(Parts.text("Operations", Css.STRONG)), subject), operations));
        MasterDetailPane split =
                Parts.growing(new MasterDetailPane(Side.BOTTOM, servers, Parts.line(chart, slowLog), true));
        split.setDividerPosition(0.56);
        root = Parts.stack(
                Parts.panel(Parts.line(Parts.whole(Parts.text("Hash slots", Css.STRONG)), summary), slots), split);
        Parts.watch(this::showChosen, servers.selected());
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
                model.rows(), context.live().shards().reading().get().problem().orElse("Reading…"));
        Parts.show(slowLog, !model.isMemory());
        showChosen();
    }

    @Override
    public Status freshness() {
        return model.freshness();
    }

    @Override
    public void turnTo(String address) {
        servers.select(address);
    }

    private void showChosen() {
        Optional<Row> chosen = servers.selected().get();
        slots.show(
                model.stretches(),
                chosen.map(row -> row.shard().primary().address()).orElse(""));
        subject.setText(chosen.map(row -> row.address() + " "
                        + Stream.of(row.figure(Figures::version), row.server().problem())
                                .filter(Objects::nonNull)
                                .collect(joining(" ")))
                .orElse("all together; select a row to see one"));
        operations.show(List.of(new Trend.Series("Per second", model.operations(chosen))));
        slowLog.show(model.slowLog(chosen), model.whyNoSlowLog(chosen));
    }

    private static <V extends Comparable<V>> Column<Row> figure(
            String title, Function<Figures, @Nullable V> which, Function<@Nullable V, String> words) {
        return Column.figure(title, 78, row -> row.figure(which), words);
    }
}

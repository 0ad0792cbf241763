package dev.muster.console.screen.nodes;

import dev.muster.console.action.Action;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Screen;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.Facts;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Table;
import dev.muster.console.widget.Trend;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.NodeView;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javafx.geometry.Side;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import org.controlsfx.control.MasterDetailPane;
import org.jspecify.annotations.Nullable;

public final class NodesView implements Screen {
    private final Context context;
    private final NodesViewModel model;
    private final Table<NodeView> nodes;
    private final Label subject = Parts.named("node-subject", Parts.text("", Css.STRONG));
    private final Facts facts = Parts.named("node-facts", new Facts());
    private final Trend connections = new Trend();
    private final Button drain;
    private final MasterDetailPane root;

    public NodesView(Context context) {
        this.context = context;
        model = new NodesViewModel(context.live());
        nodes = new Table<>(
                "nodes",
                "Nodes",
                context.buttons(),
                NodesView::key,
                List.of(
                        Column.text("Name", 128, NodeView::name),
                        Column.status("State", 120, node -> Status.of(node.state())),
                        Column.text("Version", 96, NodeView::version),
                        Column.figure("Uptime", 80, model::uptime, Words::span),
                        load("Connections", NodeView::connections, Words::count),
                        load("Heartbeats/s", NodeView::heartbeatsPerSecond, Words::rate),
                        load("Pushes/s", NodeView::pushesPerSecond, Words::rate),
                        load("Process CPU", NodeView::cpu, Words::percent),
                        load("Loop lag", NodeView::loopLag, Words::delay),
                        Column.figure("Last report", 104, NodeView::reportAge, age -> Words.span(age) + " ago")));
        drain = Parts.named(
                "drain",
                context.buttons()
                        .of(Action.prepare(
                                "Drain…",
                                Icon.DRAIN,
                                () -> confirmDrain(chosen().filter(node -> node.state() == NodeView.Life.LIVE)
                                        .orElseThrow(() ->
                                                new Refusal(Refusal.Code.NOT_FOUND, "Select a live node first."))))));
        Region detail = Parts.evenColumns(
                Parts.panel(Parts.line(subject, Parts.gap(), drain), facts),
                Parts.panel("Connections", "", connections));
        root = new MasterDetailPane(Side.BOTTOM, nodes, detail, true);
        root.setDividerPosition(0.55);
        Parts.watch(this::showChosen, nodes.selected());
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        nodes.show(model.nodes(), model.whyNoNodes());
        showChosen();
    }

    @Override
    public Status freshness() {
        return context.fleetFreshness();
    }

    @Override
    public void turnTo(String name) {
        model.nodes().stream().filter(node -> node.name().equals(name)).forEach(node -> nodes.select(key(node)));
    }

    private Optional<NodeView> chosen() {
        return nodes.selected().get().or(() -> model.nodes().stream().findFirst());
    }

    private void showChosen() {
        subject.setText(chosen().map(NodeView::name).orElse("No node"));
        facts.show(chosen().map(model::facts).orElse(List.of()));
        drain.setVisible(
                chosen().filter(node -> node.state() == NodeView.Life.LIVE).isPresent());
        connections.show(model.connections(chosen()));
    }

    private void confirmDrain(NodeView node) {
        nodes.select(key(node));
        boolean warnedOfLast = model.isLast(node);
        Action action = Action.change(
                "Drain " + node.name(),
                Icon.DRAIN,
                operator -> operator.drain(node.name(), warnedOfLast)
                        .thenApply(asked -> "The drain has been asked for. It goes on even if the console is closed."));
        context.sheets().ask(action.title() + "?", model.drainWarning(node), "Drain", () -> {
            context.actions().run(action);
            return Futures.done();
        });
    }

    private static Object key(NodeView node) {
        return List.of(node.name(), node.incarnation());
    }

    private static <V extends Comparable<V>> Column<NodeView> load(
            String title, Function<NodeView, @Nullable V> value, Function<@Nullable V, String> words) {
        return Column.figure(title, 100, node -> node.state().isRunning() ? value.apply(node) : null, words);
    }
}

package dev.muster.console.screen.nodes;

import static java.util.Comparator.comparing;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.FigureGroup;
import dev.muster.console.screen.FindingNotice;
import dev.muster.console.screen.HistoryPanel;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.DetailList;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.Figure;
import dev.muster.core.ops.FindingKind;
import dev.muster.core.ops.NodeView;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.geometry.Side;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import org.controlsfx.control.MasterDetailPane;
import org.jspecify.annotations.Nullable;

public final class NodesScreen implements Screen {
    private final ScreenContext context;
    private final NodesViewModel model;
    private final DataTable<NodeView> nodes;
    private final Label subject = Widgets.withId("node-subject", Widgets.text("", Css.STRONG));
    private final DetailList details = Widgets.withId("node-facts", new DetailList());
    private final List<HistoryPanel> charts;
    private final FindingNotice notice;
    private final Button drain;
    private final MasterDetailPane root;

    /** The node that a link named, until the fleet has been read. */
    private final Label census = Widgets.withId("node-census", Widgets.text("", Css.CAPTION));

    private String nameToSelect = "";

    public NodesScreen(ScreenContext context) {
        this.context = context;
        model = new NodesViewModel(context.sharedFeeds());
        nodes = new DataTable<>(
                "nodes",
                "Nodes",
                context.buttons(),
                NodesScreen::key,
                List.of(
                        Column.text("Name", 128, NodeView::name),
                        Column.status("State", 120, node -> Status.of(node.state())),
                        Column.text("Version", 96, NodeView::version),
                        Column.figure("Uptime", 80, model::uptime, Formats::duration),
                        load("Connections", NodeView::connections, Formats::count),
                        load("Heartbeats/s", NodeView::heartbeatsPerSecond, Formats::rate),
                        load("Pushes/s", NodeView::pushesPerSecond, Formats::rate),
                        load("Process CPU", NodeView::cpu, Formats::percent),
                        load("Loop lag", NodeView::loopLag, Formats::delay),
                        Column.figure("Last report", 104, NodeView::reportAge, age -> Formats.duration(age) + " ago")));
        nodes.addTools(census);
        drain = Widgets.withId(
                "drain",
                context.buttons()
                        .create(Action.prepare(
                                        "Drain…",
                                        Icon.DRAIN,
                                        () -> confirmDrain(chosen().filter(node -> node.state() == NodeView.Life.LIVE)
                                                .orElseThrow(() -> new Refusal(
                                                        Refusal.Code.NOT_FOUND, "Select a live node first."))))
                                .operatorOnly()
                                .destructive()
                                .on(() -> chosen().map(NodeView::name).orElse(""))));
        charts = List.of(
                context.history("node-load", FigureGroup.of(Figure.CONNECTIONS)).splitBy(Figure.Split.NODE),
                context.history("node-lag", FigureGroup.of(Figure.LOOP_LAG)).splitBy(Figure.Split.NODE));
        notice = new FindingNotice(
                context.sharedFeeds(),
                finding -> !finding.nodes().isEmpty() && finding.kind().group() != FindingKind.Group.SYMPTOM);
        nodes.addTools(notice);
        Region detail = Widgets.evenColumns(
                Widgets.panel(Widgets.hbox(subject, Widgets.spacer(), drain), details), charts.get(0), charts.get(1));
        root = new MasterDetailPane(Side.BOTTOM, nodes, detail, true);
        root.setDividerPosition(0.48);
        Widgets.runNowAndOnChange(this::showChosen, nodes.selected());
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        nodes.show(model.nodes(), model.whyNoNodes());
        census.setText(model.census());
        if (context.sharedFeeds().fleet().value().isPresent()) {
            model.nodes().stream()
                    .filter(node -> node.name().equals(nameToSelect))
                    .max(comparing(NodeView::startedAt))
                    .ifPresentOrElse(
                            node -> {
                                nodes.select(key(node));
                                nameToSelect = "";
                            },
                            () -> nameToSelect =
                                    context.sharedFeeds().everyNode().value().isPresent() ? "" : nameToSelect);
        }
        showChosen();
        charts.forEach(HistoryPanel::refresh);
    }

    @Override
    public List<Feed<?>> feeds() {
        return notice.withFeeds(Stream.concat(
                        HistoryPanel.feedsOf(charts).stream(),
                        Stream.of(context.sharedFeeds().everyNode()))
                .toList());
    }

    @Override
    public boolean usesRange() {
        return true;
    }

    @Override
    public Status freshness() {
        return context.fleetStatus();
    }

    @Override
    public void navigateTo(String name) {
        nameToSelect = name;
        refresh();
    }

    @Override
    public String selection() {
        return nodes.selected().get().map(NodeView::name).orElse(nameToSelect);
    }

    private Optional<NodeView> chosen() {
        return nodes.selected().get().or(() -> model.nodes().stream().findFirst());
    }

    private void showChosen() {
        subject.setText(chosen().map(NodeView::name).orElse("No node"));
        details.show(chosen().map(model::details).orElse(List.of()));
        drain.setVisible(
                chosen().filter(node -> node.state() == NodeView.Life.LIVE).isPresent());
    }

    private void confirmDrain(NodeView node) {
        nodes.select(key(node));
        boolean warnedOfLast = model.isLast(node);
        Action action = Action.change(
                        "Drain " + node.name(),
                        Icon.DRAIN,
                        operator -> operator.drain(node.name(), warnedOfLast)
                                .thenApply(asked ->
                                        "The drain has been asked for. It goes on even if the console is closed."))
                .operatorOnly();
        context.dialogs().showDestructiveForm(action.title() + "?", model.drainWarning(node), "Drain", () -> {
            context.actions().run(action);
            return Futures.done();
        });
    }

    private static Object key(NodeView node) {
        return List.of(node.name(), node.incarnation());
    }

    private static <V extends Comparable<V>> Column<NodeView> load(
            String title, Function<NodeView, @Nullable V> value, Function<@Nullable V, String> format) {
        return Column.figure(title, 100, node -> node.state().isRunning() ? value.apply(node) : null, format);
    }
}

package dev.muster.console.screen.top;

import static java.time.Duration.ofSeconds;

import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.FigureGroup;
import dev.muster.console.screen.HistoryPanel;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.Widgets;
import dev.muster.core.ops.Figure;
import dev.muster.core.ops.TopLists;
import dev.muster.core.report.Vitals;
import dev.muster.styles.Css;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class TopScreen implements Screen {
    private static final Duration POLL_INTERVAL = ofSeconds(2);

    private record RankedList(
            DataTable<Vitals.UserCount> table, Function<TopLists, List<Vitals.UserCount>> rows, String ifNone) {}

    private final Feed<TopLists> lists;
    private final List<RankedList> ranked;
    private final DataTable<TopLists.Client> clients;
    private final HistoryPanel history;
    private final Label rankedNote = Widgets.withId("top-note", Widgets.text("", Css.CAPTION));
    private final Label clientsNote = Widgets.text("", Css.CAPTION);
    private final VBox root;
    private String clientToSelect = "";

    public TopScreen(ScreenContext context) {
        lists = new Feed<>(context.sharedFeeds().loop(), POLL_INTERVAL);
        lists.setQuery(() -> context.sharedFeeds().inspector().monitoring().top());
        ranked = List.of(
                new RankedList(
                        table(context, "top-flaps", "Flapping", "Flaps"), TopLists::flaps, "Nobody has flapped."),
                new RankedList(
                        table(context, "top-traffic", "Busiest", "Sent"), TopLists::traffic, "Nobody stands out."),
                new RankedList(
                        table(context, "top-refusals", "Refused", "Refusals"),
                        TopLists::refusals,
                        "Nobody was refused."),
                new RankedList(
                        table(context, "top-watchers", "Watched", "Watchers"),
                        TopLists::watchers,
                        "Nobody is watched."));
        clients = new DataTable<>(
                "clients",
                "Clients",
                context.buttons(),
                TopLists.Client::client,
                List.of(
                        Column.text("Client", 168, TopLists.Client::client),
                        Column.figure("Connections", 104, TopLists.Client::connections, Formats::count),
                        Column.figure("Lost", 64, TopLists.Client::lost, Formats::count),
                        Column.figure("Flaps", 64, TopLists.Client::flaps, Formats::count),
                        Column.figure("Flapping", 88, TopLists.Client::flapShare, Formats::percent)));
        clients.addTools(clientsNote);
        history =
                context.history("client-history", FigureGroup.of(Figure.FLAPS)).splitBy(Figure.Split.CLIENT);
        root = Widgets.vbox(
                Widgets.growing(Widgets.evenColumns(clients, history)),
                rankedNote,
                Widgets.growing(Widgets.evenColumns(
                        ranked.stream().map(RankedList::table).toArray(Node[]::new))));
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        Optional<TopLists> known = lists.value().filter(top -> top.nodesCounted() > 0);
        String whyUnknown = lists.state()
                .get()
                .problem()
                .orElse(lists.value().isPresent() ? "No running node keeps these lists." : "Reading…");
        ranked.forEach(list -> list.table()
                .show(known.map(list.rows()).orElse(List.of()), known.isPresent() ? list.ifNone() : whyUnknown));
        clients.show(
                known.map(TopLists::clients).orElse(List.of()),
                known.isPresent() ? "Nobody is connected." : whyUnknown);
        clientsNote.setText(
                known.map(top -> "last " + Formats.duration(top.clientPeriod())).orElse(""));
        rankedNote.setText(known.map(
                        top -> "Who did most in about the last " + Formats.duration(top.period())
                                + ", and who is watched now. Counts are lower bounds. A flap is a return within a minute of going offline without a goodbye.")
                .orElse(""));
        if (known.isPresent() && !clientToSelect.isEmpty()) {
            clients.select(clientToSelect);
            clientToSelect = "";
        }
        history.refresh();
    }

    @Override
    public Status freshness() {
        return Status.of(
                lists.state().get(),
                top -> Optional.of(
                                top.nodes() == 0
                                        ? "no node is alive"
                                        : top.nodesCounted() + " of " + top.nodes() + " nodes")
                        .filter(any -> top.nodes() == 0 || top.nodesCounted() < top.nodes()));
    }

    @Override
    public List<Feed<?>> feeds() {
        return Stream.concat(Stream.of(lists), history.feeds().stream()).toList();
    }

    @Override
    public void navigateTo(String client) {
        clientToSelect = client;
        refresh();
    }

    @Override
    public String selection() {
        return clients.selected().get().map(TopLists.Client::client).orElse("");
    }

    @Override
    public boolean usesRange() {
        return true;
    }

    private static DataTable<Vitals.UserCount> table(ScreenContext context, String id, String title, String counted) {
        DataTable<Vitals.UserCount> table = new DataTable<>(
                id,
                title,
                context.buttons(),
                Vitals.UserCount::user,
                List.of(
                        context.userColumn(144, Vitals.UserCount::user),
                        Column.figure(counted, 88, Vitals.UserCount::count, Formats::count)));
        table.setOnOpen(
                row -> context.navigator().go(ScreenName.USERS, row.user().value()));
        return table;
    }
}

package dev.muster.console.screen.incidents;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.FigureGroup;
import dev.muster.console.screen.HealthLinks;
import dev.muster.console.screen.HistoryPanel;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Callout;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.DetailList;
import dev.muster.console.widget.LinkList;
import dev.muster.console.widget.PngSnapshot;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.Figure;
import dev.muster.core.ops.Incident;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.stage.FileChooser;

public final class IncidentsScreen implements Screen {
    private static final double CHART_PIXELS = 200;

    private final ScreenContext context;
    private final IncidentsViewModel model;
    private final HealthLinks links;
    private final DataTable<Incident> table;
    private final Button export;
    private final Callout summary;
    private final DetailList details = Widgets.withId("incident-details", new DetailList());
    private final Label nextStep = Widgets.withId("next-step", Widgets.paragraph("", Css.STRONG));
    private final LinkList findings = new LinkList("incident-findings");
    private final LinkList events = new LinkList("incident-events");
    private final LinkList hurt = new LinkList("incident-hurt");
    private final List<HistoryPanel> charts;
    private final VBox root;

    /** The id that a link or a click asked for; empty to follow the most pressing. */
    private String wanted = "";

    private String openedId = "";
    private List<IncidentsViewModel.Chart> drawn = List.of();

    public IncidentsScreen(ScreenContext context) {
        this.context = context;
        model = new IncidentsViewModel(context.sharedFeeds());
        links = new HealthLinks(context.navigator());
        table = new DataTable<>(
                "incidents",
                "Incidents",
                context.buttons(),
                Incident::id,
                List.of(
                        Column.text("Began", 184, incident -> Formats.dateAndTime(incident.start())),
                        Column.status(
                                "What",
                                168,
                                incident -> new Status(
                                        IncidentsViewModel.tone(incident),
                                        Formats.label(incident.findings().get(0).kind())))));
        export = Widgets.withId(
                "export-report", context.buttons().create(Action.show("Export the report", Icon.EXPORT, this::export)));
        summary = new Callout("incident-summary", export);
        charts = List.of(
                context.history("incident-chart-1", FigureGroup.of(Figure.CONNECTIONS)),
                context.history("incident-chart-2", FigureGroup.PUSH_DELAY));
        Region chartRow = Widgets.evenColumns(charts.toArray(Node[]::new));
        chartRow.setMinHeight(CHART_PIXELS);
        root = Widgets.vbox(
                summary,
                Widgets.growing(Widgets.columns(
                        List.of(36, 39, 25),
                        table,
                        Widgets.panel(Widgets.scrolling(Widgets.vbox(details, nextStep, findings))),
                        Widgets.vbox(
                                Widgets.growing(Widgets.panel("Around its start", "", Widgets.scrolling(events))),
                                Widgets.growing(Widgets.panel("Who was hurt", "a sample", Widgets.scrolling(hurt)))))),
                chartRow);
        table.selected()
                .addListener((selected, before, latest) -> latest.filter(
                                incident -> !incident.id().equals(wanted))
                        .ifPresent(incident -> {
                            wanted = incident.id();
                            showPage();
                        }));
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        table.show(model.incidents(), model.whyNoIncidents());
        showPage();
    }

    @Override
    public Status freshness() {
        return model.freshness();
    }

    @Override
    public List<Feed<?>> feeds() {
        return Stream.concat(model.feeds().stream(), HistoryPanel.feedsOf(charts).stream())
                .toList();
    }

    @Override
    public void navigateTo(String id) {
        table.clearSelection();
        wanted = id;
        openedId = "";
        showPage();
    }

    @Override
    public String selection() {
        return shown().map(Incident::id).orElse("");
    }

    @Override
    public boolean usesRange() {
        return true;
    }

    private Optional<Incident> shown() {
        return wanted.isEmpty() ? model.mostPressing() : model.find(wanted);
    }

    private void showPage() {
        Optional<Incident> incident = shown();
        incident.ifPresent(this::follow);
        String whyNone = wanted.isEmpty() || model.incidents().isEmpty()
                ? model.whyNoIncidents()
                : "That incident is not among those that are kept. Select another.";
        summary.show(incident.map(known -> new Status(
                        IncidentsViewModel.tone(known),
                        (known.isOpen() ? "Open. At its worst: " : "Over. At its worst: ") + known.text()))
                .orElse(new Status(Tone.NEUTRAL, whyNone)));
        Widgets.setShown(export, incident.isPresent());
        details.show(incident.map(IncidentsViewModel::details).orElse(List.of()));
        nextStep.setText(incident.map(known -> "Next step: " + known.nextStep()).orElse(""));
        findings.show(
                incident.stream()
                        .flatMap(known -> known.findings().stream())
                        .map(links::of)
                        .toList(),
                "An incident's findings and its next step appear here.");
        events.show(
                incident.stream()
                        .flatMap(known -> model.eventsAround(known).stream())
                        .map(links::of)
                        .toList(),
                incident.isPresent() ? model.whyNoEvents() : Formats.UNKNOWN);
        hurt.show(
                incident.stream()
                        .flatMap(known -> known.hurt().stream())
                        .map(user -> new LinkList.Item(
                                new Status(Tone.NEUTRAL, IncidentReport.describe(user)),
                                () -> context.navigator()
                                        .go(ScreenName.USERS, user.user().value())))
                        .toList(),
                incident.isPresent() ? "No user was sampled for these findings." : Formats.UNKNOWN);
        charts.forEach(HistoryPanel::refresh);
    }

    /** The range and the charts are set only when the incident calls for others, so that what the user then chooses stays. */
    private void follow(Incident incident) {
        if (!incident.id().equals(openedId)) {
            openedId = incident.id();
            model.open(incident);
        }
        List<IncidentsViewModel.Chart> needed = IncidentsViewModel.charts(incident);
        if (!needed.equals(drawn)) {
            drawn = needed;
            for (int i = 0; i < charts.size(); i++) {
                charts.get(i)
                        .show(needed.get(i).figures())
                        .splitBy(needed.get(i).by());
            }
        }
    }

    private void export() {
        Incident incident = shown().orElseThrow(() -> new Refusal(Refusal.Code.NOT_FOUND, "Select an incident first."));
        IncidentReport report = new IncidentReport(
                incident,
                IncidentsViewModel.details(incident),
                model.eventsAround(incident),
                model.whyNoEvents(),
                IntStream.range(0, charts.size())
                        .mapToObj(i -> new IncidentReport.Picture(
                                drawn.get(i).figures().title(), PngSnapshot.take(charts.get(i))))
                        .toList());
        FileChooser chooser = new FileChooser();
        chooser.setInitialFileName("incident-" + incident.id() + ".md");
        File file = chooser.showSaveDialog(root.getScene().getWindow());
        if (file != null) {
            context.actions()
                    .run(Action.read(
                            "Export the report",
                            Icon.EXPORT,
                            () -> CompletableFuture.runAsync(() -> report.save(file.toPath()))
                                    .thenApply(saved -> "Wrote " + file + ", with its charts beside it.")));
        }
    }
}

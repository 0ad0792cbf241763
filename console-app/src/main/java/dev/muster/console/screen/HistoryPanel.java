package dev.muster.console.screen;

import static java.util.Objects.requireNonNull;

import dev.muster.console.data.Feed;
import dev.muster.console.data.RangeEvents;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.widget.Dropdown;
import dev.muster.console.widget.TimeChart;
import dev.muster.console.widget.Widgets;
import dev.muster.core.archive.Event;
import dev.muster.core.ops.Figure;
import dev.muster.styles.Css;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/**
 * A chart of stored figures over the shared range, with the events in it marked. The user can choose any other figure,
 * and split it by node, shard or client. The screen that holds it lists its {@link #feeds} and calls {@link #refresh}.
 */
public final class HistoryPanel extends VBox {
    private static final String WHOLE = "Not split";

    private final HistoryViewModel model;
    private final RangeEvents events;
    private final Navigator navigator;
    private final Map<String, FigureGroup> groups = new LinkedHashMap<>();
    private final Dropdown figure;
    private final Dropdown split;
    private final TimeChart chart;
    private final Label note;
    private Optional<Event> highlighted = Optional.empty();

    /** Its parts have the ids {@code ID-figure}, {@code ID-split} and {@code ID-note}. */
    HistoryPanel(String id, SharedFeeds sharedFeeds, Navigator navigator, FigureGroup first) {
        super(Css.SPACING / 4);
        events = sharedFeeds.events();
        this.navigator = navigator;
        model = new HistoryViewModel(sharedFeeds, events.range(), first);
        Stream.concat(Stream.of(first), FigureGroup.all().stream())
                .forEach(group -> groups.putIfAbsent(group.title(), group));
        figure = Css.styled(new Dropdown(id + "-figure", first.title()).quiet(), Css.STRONG);
        figure.setOptions(List.copyOf(groups.keySet()));
        figure.setVisibleRowCount(groups.size());
        figure.setAccessibleText("Figure");
        split = Widgets.unshrinkable(new Dropdown(id + "-split", WHOLE).quiet());
        split.setAccessibleText("Split");
        chart = new TimeChart(events.range());
        note = Widgets.withId(id + "-note", Widgets.text("", Css.CAPTION, Css.STATUS));
        note.setTooltip(new Tooltip());
        note.getTooltip().textProperty().bind(note.textProperty());
        getChildren().addAll(Widgets.hbox(figure, Widgets.spacer(), split), chart, note);
        Widgets.growing(Widgets.withId(id, Css.styled(this, Css.PANEL, Css.HISTORY)));
        Widgets.runNowAndOnChange(this::choose, figure.valueProperty(), split.valueProperty());
    }

    /** Chooses the split, as the user could; null for none. It is ignored if the figures have no such split. */
    public HistoryPanel splitBy(Figure.@Nullable Split by) {
        split.setValue(by == null ? WHOLE : label(by));
        return this;
    }

    /** Chooses the figures, as the user could. */
    public HistoryPanel show(FigureGroup group) {
        groups.put(group.title(), group);
        figure.setOptions(List.copyOf(groups.keySet()));
        figure.setValue(group.title());
        choose();
        return this;
    }

    /** Marks this event too, whatever its kind, from the next refresh on. */
    public void highlight(Optional<Event> event) {
        highlighted = event;
    }

    public List<Feed<?>> feeds() {
        return List.of(model.feed(), events.feed());
    }

    public static List<Feed<?>> feedsOf(List<HistoryPanel> panels) {
        return panels.stream()
                .flatMap(panel -> panel.feeds().stream())
                .distinct()
                .toList();
    }

    public void refresh() {
        chart.setWhyEmpty(model.whyEmpty());
        chart.show(
                model.lines(),
                Stream.concat(highlighted.stream(), events.notable().stream())
                        .distinct()
                        .map(TimeChart.Mark::of)
                        .toList());
        Status status = model.note();
        note.setText(status.text());
        status.tone().applyTo(note);
    }

    private void choose() {
        FigureGroup group = requireNonNull(groups.get(figure.getValue()));
        Figure.Split by = group.splits().stream()
                .filter(each -> label(each).equals(split.getValue()))
                .findFirst()
                .orElse(null);
        if (by == null && split.picked().isPresent()) {
            split.setValue(WHOLE);
        }
        split.setOptions(group.splits().stream().map(HistoryPanel::label).toList());
        model.choose(group, by);
        chart.setUnit(group.unit());
        ScreenName screen = by == Figure.Split.NODE ? ScreenName.NODES : ScreenName.SHARDS;
        chart.setOnOpen(
                by == null || by == Figure.Split.CLIENT ? null : line -> navigator.go(screen, model.subjectOf(line)));
        refresh();
    }

    private static String label(Figure.Split by) {
        return "By " + by.word();
    }
}

package dev.muster.console.screen.riders;

import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.DetailList;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.UserId;
import dev.muster.styles.Css;
import java.util.List;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** One rider's page: how they are now, their week, one day of it, and the reports of theirs that were dropped. */
final class RiderView {
    private static final double DROPPED_PIXELS = 176;

    private final RiderViewModel model;
    private final Hyperlink name;
    private final StatusLabel status = Widgets.withId("rider-state", Widgets.unshrinkable(new StatusLabel()));
    private final DetailList details = Widgets.withId("rider-details", new DetailList());
    private final WeekPanel week;
    private final DayPanel day;
    private final DataTable<RiderViewModel.Dropped> dropped;
    private final Label whyNoneDropped = Widgets.withId("none-dropped", Widgets.text("", Css.CAPTION));
    private final Region noneDropped;
    private final VBox root;

    RiderView(ScreenContext context, RiderViewModel model) {
        this.model = model;
        name = Css.styled(
                Widgets.link(
                        "",
                        () -> model.rider()
                                .ifPresent(rider -> context.navigator().go(ScreenName.USERS, rider.value()))),
                Css.HEADING);
        week = new WeekPanel(context.navigator(), model);
        day = new DayPanel(context.buttons(), model, context.sharedFeeds()::now);
        dropped = new DataTable<>(
                "dropped",
                "Dropped reports",
                context.buttons(),
                row -> row,
                List.of(
                        Column.figure("Arrived", 176, row -> row.report().at(), Formats::dateAndTime),
                        Column.figure("Dated", 176, row -> row.report().reportedAt(), Formats::dateAndTime),
                        Column.text(
                                "Reason", 104, row -> Formats.label(row.report().reason())),
                        Column.text("Why", 600, row -> row.report().reason().explanation())));
        dropped.setMinHeight(DROPPED_PIXELS);
        VBox.setVgrow(dropped, Priority.NEVER);
        noneDropped = Widgets.panel(
                Widgets.hbox(Widgets.unshrinkable(Widgets.text("Dropped reports", Css.STRONG)), whyNoneDropped));
        VBox now = Widgets.panel(Widgets.hbox(name, Widgets.spacer(), status), details);
        now.setSpacing(Css.SPACING / 2);
        now.setMinHeight(Region.USE_PREF_SIZE);
        VBox.setVgrow(week, Priority.ALWAYS);
        root = Widgets.growing(Widgets.vbox(
                Widgets.growing(Widgets.columns(List.of(35, 65), Widgets.vbox(now, week), day)), dropped, noneDropped));
        root.heightProperty().addListener((height, before, latest) -> dropped.setPrefHeight(latest.doubleValue() / 4));
    }

    Region root() {
        return root;
    }

    void refresh() {
        name.setText(model.rider().map(UserId::value).orElse("No rider is chosen"));
        name.setDisable(model.rider().isEmpty());
        model.status().ifPresent(status::show);
        status.setVisible(model.status().isPresent());
        details.show(model.details().stream()
                .map(detail -> new DetailList.Detail(detail.getKey(), detail.getValue()))
                .toList());
        week.refresh();
        day.refresh();
        List<RiderViewModel.Dropped> reports = model.dropped();
        dropped.show(reports, model.whyNoneDropped());
        whyNoneDropped.setText(model.whyNoneDropped());
        Widgets.setShown(dropped, !reports.isEmpty());
        Widgets.setShown(noneDropped, reports.isEmpty());
    }
}

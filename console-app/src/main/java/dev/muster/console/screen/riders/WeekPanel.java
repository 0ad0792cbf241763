package dev.muster.console.screen.riders;

import dev.muster.console.screen.Navigator;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.widget.Meter;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.RiderQueries;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javafx.geometry.Pos;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** A rider's active time for the last week. Each day is a link to its shifts. */
final class WeekPanel extends VBox {
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("EEE d MMM", Locale.US);
    private static final double NAME_PIXELS = 80;
    private static final double FIGURE_PIXELS = 112;

    private record Row(Hyperlink name, Meter meter, Label figure) {}

    private final RiderViewModel model;
    private final Label note = Widgets.withId("active-note", Widgets.paragraph("", Css.CAPTION));
    private final Hyperlink search;
    private final VBox days = Widgets.withId("active-days", new VBox(Css.SPACING / 2));
    private final List<Row> rows = new ArrayList<>();

    WeekPanel(Navigator navigator, RiderViewModel model) {
        super(Css.SPACING / 2);
        this.model = model;
        search = Widgets.link(
                "Search for ids and names that start so",
                () -> navigator.go(
                        ScreenName.USERS, model.rider().map(UserId::value).orElse("")));
        getChildren().addAll(Widgets.text("Active time", Css.STRONG), note, search, days);
        Css.styled(this, Css.PANEL).setMinHeight(USE_PREF_SIZE);
    }

    void refresh() {
        List<RiderQueries.Day> week = model.days();
        note.setText(model.weekNote());
        Widgets.setShown(search, model.isUnknownRider());
        days.setVisible(!week.isEmpty());
        while (rows.size() < week.size()) {
            addRow();
        }
        for (int i = 0; i < week.size(); i++) {
            RiderQueries.Day day = week.get(i);
            Row row = rows.get(i);
            row.name().setText(DAY.format(day.date()));
            row.name().setOnAction(event -> model.chooseDate(day.date()));
            row.name().pseudoClassStateChanged(Css.CURRENT, model.date().equals(Optional.of(day.date())));
            row.meter().show(model.share(day), Tone.GOOD);
            row.figure().setText(RiderText.activeTime(day.seconds()));
        }
    }

    private void addRow() {
        Row row = new Row(Css.styled(Widgets.link("", () -> {}), Css.DAY), new Meter(), Widgets.text(""));
        row.name().setMinWidth(NAME_PIXELS);
        row.figure().setMinWidth(FIGURE_PIXELS);
        row.figure().setAlignment(Pos.CENTER_RIGHT);
        days.getChildren().add(Widgets.hbox(row.name(), row.meter(), row.figure()));
        rows.add(row);
    }
}

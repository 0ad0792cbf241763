package dev.muster.console.screen.drills;

import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Meter;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Widgets;
import dev.muster.core.drills.DrillRun;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import java.util.Optional;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.VBox;

/** What to expect of a drill until it is first run. From then on, its progress and what it has measured. */
final class RunView extends VBox {
    private static final double WIDE_PIXELS = 400;
    private static final int MAX_LISTED = 4;

    private final Label expectation;
    private final StatusLabel stage = new StatusLabel();
    private final Meter progress = new Meter();
    private final Label figures = Widgets.text("");

    RunView(String whatToExpect) {
        super(Css.SPACING / 2);
        expectation = Widgets.text(whatToExpect, Css.MUTED);
        expectation.setWrapText(true);
        figures.setWrapText(true);
        figures.setTooltip(new Tooltip());
        figures.getTooltip().textProperty().bind(figures.textProperty());
        progress.setThickness(Css.SPACING / 2);
        getChildren().addAll(expectation, stage, progress, figures);
        show(Optional.empty());
    }

    void show(Optional<DrillRun> latest) {
        Widgets.setShown(expectation, latest.isEmpty());
        Widgets.setShown(stage, latest.isPresent());
        Widgets.setShown(figures, latest.isPresent());
        Widgets.setShown(progress, latest.filter(run -> !run.isOver()).isPresent());
        latest.ifPresent(run -> {
            Status status = switch (run.phase()) {
                case RUNNING -> new Status(Tone.BUSY, "Running: " + run.stage());
                case AWAITING_REPAIR -> new Status(Tone.WARNING, run.stage());
                case DONE -> new Status(Tone.NEUTRAL, "Measured from " + Formats.time(run.began()));
                case FAILED -> new Status(Tone.ERROR, "Failed: " + run.stage());
            };
            stage.show(status);
            progress.show(run.progress(), status.tone());
            boolean fitsAsList = getWidth() < WIDE_PIXELS && run.figures().split("; ", -1).length <= MAX_LISTED;
            figures.setText(fitsAsList ? run.figures().replace("; ", ";\n") : run.figures());
        });
    }
}

package dev.muster.console.screen.sweeps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.repair.sweep.SweepChange;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javafx.scene.control.Button;
import javafx.scene.layout.HBox;

/** The buttons that pause, resume, abort or change the speed of the sweep that is showing, and export its report. */
final class SweepControls extends HBox {
    private final ActionButtons buttons;
    private final Dialogs dialogs;
    private final Feed<DeploymentView> deploymentFeed;
    private final SweepsViewModel model;
    private final Supplier<Optional<SweepReport>> chosen;
    private final Map<Button, Predicate<SweepReport>> shownIf = new LinkedHashMap<>();
    private final Map<Button, Function<SweepReport, Action>> steering = new LinkedHashMap<>();

    SweepControls(
            ActionButtons buttons,
            Dialogs dialogs,
            Feed<DeploymentView> deploymentFeed,
            SweepsViewModel model,
            Supplier<Optional<SweepReport>> chosen) {
        super(Css.SPACING / 2);
        this.buttons = buttons;
        this.dialogs = dialogs;
        this.deploymentFeed = deploymentFeed;
        this.model = model;
        this.chosen = chosen;
        Predicate<SweepReport> paused =
                run -> run.phase() == SweepReport.Phase.PAUSED || SweepReport.ORPHANED.equals(run.waiting());
        add(
                "Slower",
                Icon.MINUS,
                run -> run.plan().intensity() != SweepPlan.Intensity.LOW,
                run -> SweepChange.to(
                        run.plan().intensity() == SweepPlan.Intensity.HIGH
                                ? SweepPlan.Intensity.NORMAL
                                : SweepPlan.Intensity.LOW));
        add(
                "Faster",
                Icon.PLUS,
                run -> run.plan().intensity() != SweepPlan.Intensity.HIGH,
                run -> SweepChange.to(
                        run.plan().intensity() == SweepPlan.Intensity.LOW
                                ? SweepPlan.Intensity.NORMAL
                                : SweepPlan.Intensity.HIGH));
        add("Pause", Icon.PAUSE, paused.negate(), run -> SweepChange.to(SweepReport.Phase.PAUSED));
        add("Resume", Icon.START, paused, run -> SweepChange.to(SweepReport.Phase.RUNNING));
        add("Abort", Icon.ABORT, run -> true, run -> SweepChange.to(SweepReport.Phase.ABORTED));
        shownIf.put(buttons.create(Action.show("Export the report", Icon.EXPORT, this::export)), SweepReport::isOver);
        getChildren().addAll(shownIf.keySet());
    }

    void refresh() {
        shownIf.forEach((button, test) ->
                Widgets.setShown(button, chosen.get().filter(test).isPresent()));
        // This console's own dry run needs no permission, so whether a button is off depends on the sweep.
        steering.forEach((button, action) -> ActionButtons.showOff(
                button,
                chosen.get()
                        .filter(run -> model.unstoredRun(run).isEmpty())
                        .flatMap(run -> buttons.actions().whyOff(action.apply(run)))));
    }

    private void add(
            String title, Icon icon, Predicate<SweepReport> applies, Function<SweepReport, SweepChange> change) {
        Function<SweepReport, Action> changeStored = run -> Action.change(
                        title,
                        icon,
                        operator -> operator.changeSweep(run.id(), change.apply(run))
                                .thenApply(asked -> "The sweep follows within a second."))
                .operatorOnly()
                .on("sweep " + run.id());
        Button button = buttons.create(Action.show(title, icon, () -> {
            SweepReport run = chosen.get()
                    .filter(report -> !report.isOver())
                    .orElseThrow(() -> new Refusal(Refusal.Code.NOT_FOUND, "No sweep is under way."));
            model.unstoredRun(run)
                    .ifPresentOrElse(
                            own -> own.change(change.apply(run)),
                            () -> buttons.actions().run(changeStored.apply(run)));
        }));
        steering.put(button, changeStored);
        shownIf.put(button, run -> !run.isOver() && applies.test(run));
    }

    private void export() {
        SweepReport run = chosen.get().orElseThrow(() -> new Refusal(Refusal.Code.NOT_FOUND, "Run a sweep first."));
        String text = SweepText.export(
                deploymentFeed.value().map(DeploymentView::name).orElse(Formats.UNKNOWN), run);
        dialogs.askToSave(
                "Export the report",
                "As plain text. It names some of the users that were found.",
                "muster-sweep-" + run.id() + ".txt",
                () -> text.getBytes(UTF_8),
                file -> buttons.actions()
                        .run(Action.read(
                                "Export the report", Icon.EXPORT, () -> completedFuture("Wrote " + file + "."))));
    }
}

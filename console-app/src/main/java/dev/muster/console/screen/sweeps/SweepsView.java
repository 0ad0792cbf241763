package dev.muster.console.screen.sweeps;

import static java.util.stream.Collectors.joining;

import dev.muster.console.action.Action;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.screen.sweeps.SweepsViewModel.Found;
import dev.muster.console.screen.sweeps.SweepsViewModel.Past;
import dev.muster.console.widget.Bars;
import dev.muster.console.widget.Buttons;
import dev.muster.console.widget.Choice;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.Notice;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Table;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.SweepPlan;
import dev.muster.core.ops.SweepReport;
import dev.muster.core.ops.SweepRun;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class SweepsView implements Screen {
    private static final Status NOT_YET = new Status(
            Tone.QUIET, "Start with a dry run. It compares every account with its leases, and changes nothing.");
    private static final double FINDINGS_PIXELS = 288;
    private static final String NORMAL = words(SweepPlan.Intensity.NORMAL);

    private final Context context;
    private final SweepsViewModel model;
    private final Choice scope = new Choice("sweep-scope", "The whole store");
    private final Choice intensity = new Choice("sweep-intensity", NORMAL);
    private final Notice result = new Notice("sweep-result");
    private final Bars progress = Parts.named("sweep-progress", new Bars(40));
    private final Table<Found> findings;
    private final Table<Past> past;
    private final Button pause;
    private final Button resume;
    private final Button abort;
    private final VBox root;

    public SweepsView(Context context) {
        this.context = context;
        model = new SweepsViewModel(context.live());
        Buttons buttons = context.buttons();
        intensity.offer(Arrays.stream(SweepPlan.Intensity.values())
                .map(SweepsView::words)
                .toList());
        findings = new Table<>(
                "findings",
                "Findings",
                buttons,
                Found::finding,
                List.of(
                        Column.text("Finding", 104, found -> found.finding().word()),
                        Column.figure("Accounts", 76, Found::accounts, Words::count),
                        Column.text("The account", 372, found -> found.finding().meaning()),
                        Column.<Found>text(
                                        "For example",
                                        168,
                                        found -> found.samples().stream()
                                                .map(UserId::value)
                                                .collect(joining(", ")))
                                .drawn(this::samples)));
        findings.setOnOpen(found -> found.samples().stream().findFirst().ifPresent(this::visit));
        findings.setMinHeight(FINDINGS_PIXELS);
        VBox.setVgrow(findings, Priority.NEVER);
        past = new Table<>(
                "sweep-runs",
                "Runs from this console",
                buttons,
                Past::number,
                List.of(
                        Column.text(
                                "Started", 112, run -> Words.time(run.report().startedAt())),
                        Column.text("Mode", 72, Past::mode),
                        Column.text(
                                "Scope",
                                120,
                                run -> run.plan().segments().isEmpty()
                                        ? "Whole store"
                                        : String.join(", ", run.plan().segments())),
                        Column.status("Outcome", 112, Past::phase),
                        Column.figure("Checked", 80, run -> run.report().checked(), Words::count),
                        Column.figure("Findings", 80, Past::found, Words::count),
                        Column.figure("Repaired", 80, run -> run.report().repaired(), Words::count)));
        Parts.watch(this::showChosen, past.selected());

        pause = control("Pause", Icon.PAUSE, SweepRun::pause);
        resume = control("Resume", Icon.START, SweepRun::resume);
        abort = control("Abort", Icon.ABORT, SweepRun::abort);
        Button dryRun = buttons.of(
                Action.read("Dry run", Icon.SEARCH, () -> start(context.live().inspector()::dryRun)), Css.PRIMARY);
        Button apply = buttons.of(Action.change("Apply repairs", Icon.SWEEPS, operator -> start(operator::sweep)));
        root = Parts.stack(
                Parts.line(
                        scope,
                        intensity,
                        Parts.named("dry-run", dryRun),
                        Parts.named("apply", apply),
                        Parts.gap(),
                        pause,
                        resume,
                        abort),
                result,
                Parts.growing(Parts.columns(
                        List.of(3, 1),
                        Parts.stack(findings, past),
                        Parts.panel("Progress", "by segment", Parts.scrolling(progress)))));
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        scope.offer(model.segments());
        past.show(model.past(), "None yet.");
        boolean paused = model.running()
                .filter(run -> run.report().phase() == SweepReport.Phase.PAUSED)
                .isPresent();
        Parts.show(pause, model.running().isPresent() && !paused);
        Parts.show(resume, paused);
        Parts.show(abort, model.running().isPresent());
        showChosen();
    }

    @Override
    public Status freshness() {
        return Status.of(context.live().shards().reading().get(), any -> Optional.empty());
    }

    private void showChosen() {
        Optional<SweepReport> report = past.selected()
                .get()
                .or(() -> model.past().stream().findFirst())
                .map(Past::report);
        result.show(report.map(SweepsViewModel::result).orElse(NOT_YET));
        findings.show(SweepsViewModel.findings(report), "");
        progress.show(model.progress(report));
    }

    private CompletableFuture<String> start(Function<SweepPlan, SweepRun> starter) {
        SweepPlan.Intensity pace = Arrays.stream(SweepPlan.Intensity.values())
                .filter(each -> words(each).equals(intensity.getValue()))
                .findFirst()
                .orElseThrow();
        CompletableFuture<String> finished =
                model.start(new SweepPlan(scope.picked().stream().toList(), pace), starter);
        past.clearSelection();
        refresh();
        return finished.whenCompleteAsync(
                (done, failure) -> refresh(), context.live().loop());
    }

    private Button control(String title, Icon icon, Consumer<SweepRun> step) {
        return context.buttons().of(Action.show(title, icon, () -> {
            model.running().ifPresent(step);
            refresh();
        }));
    }

    private Column.Graphic<Found> samples() {
        Hyperlink first = Parts.link("", () -> {});
        return new Column.Graphic<>(first, found -> {
            first.setVisible(!found.samples().isEmpty());
            first.setText(
                    found.samples().isEmpty() ? "" : found.samples().get(0).value());
            first.setOnAction(event -> visit(found.samples().get(0)));
        });
    }

    private void visit(UserId user) {
        context.navigator().go(ScreenName.USERS, user.value());
    }

    private static String words(SweepPlan.Intensity intensity) {
        return Words.of(intensity) + ": " + Words.count(intensity.keysPerSecond()) + " keys/s";
    }
}

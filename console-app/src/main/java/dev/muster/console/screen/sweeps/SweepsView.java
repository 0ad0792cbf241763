package dev.muster.console.screen.sweeps;

import dev.muster.console.action.Action;
import dev.muster.console.live.Feed;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.screen.sweeps.SweepsViewModel.Found;
import dev.muster.console.widget.Bars;
import dev.muster.console.widget.Buttons;
import dev.muster.console.widget.Choice;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.Notice;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Table;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class SweepsView implements Screen {
    private static final Status NOT_YET = new Status(
            Tone.QUIET, "Start with a dry run. It compares every account with its leases, and changes nothing.");
    private static final double FINDINGS_PIXELS = 288;
    private static final double SCOPE_PIXELS = 176;

    private final Context context;
    private final SweepsViewModel model;
    private final Choice scope = new Choice("sweep-scope", "The whole store");
    private final Choice intensity = new Choice("sweep-intensity", words(SweepPlan.Intensity.NORMAL));
    private final Notice result = new Notice("sweep-result");
    private final Bars progress = Parts.named("sweep-progress", new Bars(40));
    private final Label sampled = Parts.text("", Css.CAPTION);
    private final FlowPane samples = Parts.named("samples", new FlowPane(1.5 * Css.STEP, Css.STEP / 2));
    private final Table<Found> findings;
    private final Table<SweepReport> runs;
    private final RunControls controls;
    private final Action dryRun = Action.show("Dry run", Icon.SEARCH, this::dryRun);
    private final VBox root;
    private List<SlotRange> slots = List.of();
    private List<UserId> shownSamples = List.of();

    public SweepsView(Context context) {
        this.context = context;
        model = new SweepsViewModel(context.live());
        Buttons buttons = context.buttons();
        scope.setPrefWidth(SCOPE_PIXELS);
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
                        Column.text("The account", 400, found -> found.finding().meaning())));
        runs = new Table<>(
                "sweep-runs",
                "Runs",
                buttons,
                SweepReport::id,
                List.of(
                        Column.text("Started", 180, run -> Words.dateAndTime(run.startedAt())),
                        Column.text("Mode", 64, SweepWords::mode),
                        Column.text("Scope", 136, run -> run.plan().scope()),
                        Column.text("By", 104, run -> run.by().name()),
                        Column.text("Why", 192, run -> run.by().reason()),
                        Column.status("Outcome", 104, SweepWords::phase),
                        Column.figure("Checked", 76, SweepReport::checked, Words::count),
                        Column.figure("Findings", 76, SweepReport::found, Words::count),
                        Column.figure("Repaired", 76, SweepReport::repaired, Words::count)));
        controls = new RunControls(context, model, this::chosen);

        Button apply = buttons.of(
                Action.change("Apply repairs", Icon.SWEEPS, operator -> start(plan -> operator.sweep(plan, true))));
        Region detail = Parts.columns(
                List.of(5, 3),
                findings,
                Parts.stack(
                        Parts.growing(Parts.panel("Progress", "by segment", Parts.scrolling(progress))),
                        Parts.growing(Parts.panel(
                                Parts.line(Parts.whole(Parts.text("Samples", Css.STRONG)), sampled),
                                Parts.scrolling(samples)))));
        detail.setMinHeight(FINDINGS_PIXELS);
        root = Parts.stack(
                Parts.line(
                        scope,
                        intensity,
                        Parts.named("dry-run", buttons.of(dryRun, Css.PRIMARY)),
                        Parts.named("apply", apply),
                        Parts.gap(),
                        controls),
                result,
                detail,
                runs);
        Parts.watch(this::showChosen, runs.selected());
        Parts.watch(this::showSamples, findings.selected());
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        scope.offer(model.segments());
        runs.show(model.runs(), model.stored().reading().get().problem().orElse("None in the last 7 days."));
        showChosen();
    }

    @Override
    public Status freshness() {
        return Status.of(model.stored().reading().get(), any -> context.live().shortfall());
    }

    @Override
    public List<Feed<?>> feeds() {
        return List.of(model.stored());
    }

    /** Starts a dry run of some slots, written as {@code 0-99,200-299}. */
    @Override
    public void turnTo(String ranges) {
        if (!ranges.isEmpty()) {
            slots = Pattern.compile(",")
                    .splitAsStream(ranges)
                    .map(SlotRange::parse)
                    .toList();
            scope.setValue(slotScope());
            context.actions().run(dryRun);
        }
    }

    private Optional<SweepReport> chosen() {
        return runs.selected().get().or(model::latest);
    }

    private void showChosen() {
        result.show(chosen().map(SweepWords::result).orElse(NOT_YET));
        findings.show(SweepsViewModel.findings(chosen()), "");
        progress.show(model.progress(chosen()));
        controls.refresh();
        showSamples();
    }

    private void showSamples() {
        Optional<Found> found = findings.selected()
                .get()
                .or(() -> SweepsViewModel.findings(chosen()).stream()
                        .filter(each -> !each.samples().isEmpty())
                        .findFirst());
        sampled.setText(found.map(each -> "of " + each.finding().word()).orElse("appear here when something is found"));
        List<UserId> users = found.map(Found::samples).orElse(List.of());
        if (!users.equals(shownSamples)) {
            shownSamples = users;
            samples.getChildren()
                    .setAll(users.stream()
                            .map(user -> Parts.link(
                                    user.value(), () -> context.navigator().go(ScreenName.USERS, user.value())))
                            .toList());
        }
    }

    /** A console that may not write keeps the result to itself. */
    private void dryRun() {
        context.actions()
                .run(
                        context.actions().gate().isOpen()
                                ? Action.change(
                                        dryRun.title(),
                                        dryRun.icon(),
                                        operator -> start(plan -> operator.sweep(plan, false)))
                                : Action.read(
                                        dryRun.title(),
                                        dryRun.icon(),
                                        () -> start(context.live().inspector()::dryRun)));
    }

    private CompletableFuture<String> start(Function<SweepPlan, SweepRun> starter) {
        SweepPlan.Intensity pace = Arrays.stream(SweepPlan.Intensity.values())
                .filter(each -> words(each).equals(intensity.getValue()))
                .findFirst()
                .orElseThrow();
        SweepPlan plan = slotScope().equals(scope.getValue())
                ? new SweepPlan(List.of(), slots, pace)
                : new SweepPlan(scope.picked().stream().toList(), List.of(), pace);
        CompletableFuture<String> finished = model.start(() -> starter.apply(plan));
        runs.clearSelection();
        refresh();
        return finished.whenCompleteAsync(
                (done, failure) -> refresh(), context.live().loop());
    }

    private String slotScope() {
        return "Slots " + SlotRange.words(slots);
    }

    private static String words(SweepPlan.Intensity intensity) {
        return Words.of(intensity) + ": " + Words.count(intensity.keysPerSecond()) + " keys/s";
    }
}

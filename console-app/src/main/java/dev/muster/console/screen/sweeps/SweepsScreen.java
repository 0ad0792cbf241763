package dev.muster.console.screen.sweeps;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.screen.sweeps.SweepsViewModel.FindingRow;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.BarList;
import dev.muster.console.widget.Callout;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.Dropdown;
import dev.muster.console.widget.Widgets;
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

public final class SweepsScreen implements Screen {
    private static final Status NO_SWEEP_YET = new Status(
            Tone.NEUTRAL, "Start with a dry run. It compares every account with its leases, and changes nothing.");
    private static final double FINDINGS_PIXELS = 316;
    private static final double SCOPE_PIXELS = 176;

    private final ScreenContext context;
    private final SweepsViewModel model;
    private final Dropdown scope = new Dropdown("sweep-scope", "The whole store");
    private final Dropdown intensity = new Dropdown("sweep-intensity", label(SweepPlan.Intensity.NORMAL));
    private final Callout result = new Callout("sweep-result");
    private final BarList progress = Widgets.withId("sweep-progress", new BarList(40));
    private final Label sampled = Widgets.text("", Css.CAPTION);
    private final FlowPane samples = Widgets.withId("samples", new FlowPane(1.5 * Css.SPACING, Css.SPACING / 2));
    private final DataTable<FindingRow> findings;
    private final DataTable<SweepReport> runs;
    private final SweepControls controls;
    private final Action dryRun = Action.show("Dry run", Icon.SEARCH, this::dryRun);
    private final VBox root;
    private List<SlotRange> slots = List.of();
    private List<UserId> shownSamples = List.of();
    private String idToSelect = "";

    public SweepsScreen(ScreenContext context) {
        this.context = context;
        model = new SweepsViewModel(context.sharedFeeds());
        ActionButtons buttons = context.buttons();
        scope.setPrefWidth(SCOPE_PIXELS);
        intensity.setOptions(Arrays.stream(SweepPlan.Intensity.values())
                .map(SweepsScreen::label)
                .toList());
        findings = new DataTable<>(
                "findings",
                "Findings",
                buttons,
                FindingRow::finding,
                List.of(
                        Column.text("Finding", 104, found -> found.finding().word()),
                        Column.figure("Accounts", 76, FindingRow::accounts, Formats::count),
                        Column.text("The account", 400, found -> found.finding().meaning())));
        runs = new DataTable<>(
                "sweep-runs",
                "Runs",
                buttons,
                SweepReport::id,
                List.of(
                        Column.text("Started", 180, run -> Formats.dateAndTime(run.startedAt())),
                        Column.text("Mode", 64, SweepText::mode),
                        Column.text("Scope", 136, run -> run.plan().scope()),
                        Column.text("By", 104, run -> run.by().name()),
                        Column.text("Why", 192, run -> run.by().reason()),
                        Column.status("Outcome", 104, SweepText::phase),
                        Column.figure("Checked", 76, SweepReport::checked, Formats::count),
                        Column.figure("Findings", 76, SweepReport::found, Formats::count),
                        Column.figure("Repaired", 76, SweepReport::repaired, Formats::count)));
        controls = new SweepControls(
                buttons, context.dialogs(), context.sharedFeeds().deployment(), model, this::chosen);

        Button apply = buttons.create(Action.change(
                        "Apply repairs", Icon.SWEEPS, operator -> start(plan -> operator.sweep(plan, true)))
                .operatorOnly()
                .on(() -> scope.picked().orElse("the whole store")));
        Region detail = Widgets.columns(
                List.of(5, 3),
                findings,
                Widgets.vbox(
                        Widgets.growing(Widgets.panel("Progress", "by segment", Widgets.scrolling(progress))),
                        Widgets.growing(Widgets.panel(
                                Widgets.hbox(Widgets.unshrinkable(Widgets.text("Samples", Css.STRONG)), sampled),
                                Widgets.scrolling(samples)))));
        detail.setMinHeight(FINDINGS_PIXELS);
        root = Widgets.vbox(
                Widgets.hbox(
                        scope,
                        intensity,
                        Widgets.withId("dry-run", buttons.create(dryRun, Css.PRIMARY)),
                        Widgets.withId("apply", apply),
                        Widgets.spacer(),
                        controls),
                result,
                detail,
                runs);
        Widgets.runNowAndOnChange(this::showChosen, runs.selected());
        Widgets.runNowAndOnChange(this::showSamples, findings.selected());
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        scope.setOptions(model.segments());
        runs.show(model.runs(), model.stored().state().get().problem().orElse("None in the last 7 days."));
        if (model.runs().stream().anyMatch(run -> run.id().equals(idToSelect))) {
            runs.select(idToSelect);
            idToSelect = "";
        }
        showChosen();
    }

    @Override
    public Status freshness() {
        return Status.of(
                model.stored().state().get(), any -> context.sharedFeeds().missingShards());
    }

    @Override
    public List<Feed<?>> feeds() {
        return List.of(model.stored());
    }

    /** Starts a dry run of some slots, written as {@code 0-99,200-299}. */
    @Override
    public void navigateTo(String ranges) {
        if (!ranges.isEmpty()) {
            slots = Pattern.compile(",")
                    .splitAsStream(ranges)
                    .map(SlotRange::parse)
                    .toList();
            scope.setValue(slotScope());
            context.actions().run(dryRun);
        }
    }

    @Override
    public String selection() {
        return chosen().map(SweepReport::id).orElse("");
    }

    /** Selects the sweep with this id, once it has been read. */
    @Override
    public void openLink(String id) {
        idToSelect = id;
        refresh();
    }

    private Optional<SweepReport> chosen() {
        return runs.selected().get().or(model::latest);
    }

    private void showChosen() {
        result.show(chosen().map(SweepText::result).orElse(NO_SWEEP_YET));
        findings.show(SweepsViewModel.findings(chosen()), "");
        progress.show(model.progress(chosen()));
        controls.refresh();
        showSamples();
    }

    private void showSamples() {
        Optional<FindingRow> found = findings.selected()
                .get()
                .or(() -> SweepsViewModel.findings(chosen()).stream()
                        .filter(each -> !each.samples().isEmpty())
                        .findFirst());
        sampled.setText(found.map(each -> "of " + each.finding().word()).orElse("appear here when something is found"));
        List<UserId> users = found.map(FindingRow::samples).orElse(List.of());
        if (!users.equals(shownSamples)) {
            shownSamples = users;
            samples.getChildren()
                    .setAll(users.stream()
                            .map(user -> Widgets.link(
                                    user.value(), () -> context.navigator().go(ScreenName.USERS, user.value())))
                            .toList());
        }
    }

    /**
     * Starts a dry run. It is stored in the deployment if changes are allowed. Otherwise only this console knows its
     * result.
     */
    private void dryRun() {
        context.actions()
                .run(
                        context.actions().lock().allowsChanges()
                                ? Action.change(
                                        dryRun.title(),
                                        dryRun.icon(),
                                        operator -> start(plan -> operator.sweep(plan, false)))
                                : Action.read(
                                        dryRun.title(),
                                        dryRun.icon(),
                                        () -> start(context.sharedFeeds().inspector()::dryRun)));
    }

    private CompletableFuture<String> start(Function<SweepPlan, SweepRun> starter) {
        SweepPlan.Intensity chosenIntensity = Arrays.stream(SweepPlan.Intensity.values())
                .filter(each -> label(each).equals(intensity.getValue()))
                .findFirst()
                .orElseThrow();
        SweepPlan plan = slotScope().equals(scope.getValue())
                ? new SweepPlan(List.of(), slots, chosenIntensity)
                : new SweepPlan(scope.picked().stream().toList(), List.of(), chosenIntensity);
        CompletableFuture<String> finished = model.start(() -> starter.apply(plan));
        runs.clearSelection();
        refresh();
        return finished.whenCompleteAsync(
                (done, failure) -> refresh(), context.sharedFeeds().loop());
    }

    private String slotScope() {
        return "Slots " + SlotRange.words(slots);
    }

    private static String label(SweepPlan.Intensity intensity) {
        return Formats.label(intensity) + ": " + Formats.count(intensity.keysPerSecond()) + " keys/s";
    }
}

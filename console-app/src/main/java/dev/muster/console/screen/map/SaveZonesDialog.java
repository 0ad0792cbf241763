package dev.muster.console.screen.map;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Dialogs;
import dev.muster.console.widget.Dropdown;
import dev.muster.console.widget.Meter;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Widgets;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ZoneName;
import dev.muster.core.ops.Operator;
import dev.muster.maps.SourceFeature;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** Saves an overlay's polygons as zones: first what that would do, then its progress, and then what was refused. */
final class SaveZonesDialog {
    private static final String TITLE = "Save as zones";
    private static final int MAX_PROBLEMS_SHOWN = 200;

    private final Dialogs dialogs;
    private final ActionRegistry actions;
    private final SharedFeeds sharedFeeds;
    private final String fileName;
    private final List<SourceFeature> features;
    private final String deployment;
    private final Runnable onSaved;
    private final VBox notes = Widgets.withId("zone-plan", Widgets.vbox());
    private @Nullable ZonePlan plan;
    private boolean showingProgress;

    SaveZonesDialog(ScreenContext context, String fileName, List<SourceFeature> features, Runnable onSaved) {
        dialogs = context.dialogs();
        actions = context.actions();
        sharedFeeds = context.sharedFeeds();
        this.fileName = fileName;
        this.features = features;
        this.onSaved = onSaved;
        deployment = ZonesPanel.deploymentName(sharedFeeds);
    }

    /** {@code namings} are the features' {@link ZonePlan#namings}. */
    void open(List<String> namings) {
        Dropdown naming = new Dropdown("zone-naming", namings.get(0));
        naming.setOptions(namings);
        naming.setAccessibleText("Name each zone by");
        naming.setMaxWidth(Double.MAX_VALUE);
        Widgets.runNowAndOnChange(() -> preview(naming), naming.valueProperty());
        dialogs.showForm(
                "Save " + fileName + " as zones of " + deployment,
                "Each polygon becomes a zone, which dispatch can search at once.",
                "Save",
                this::submit,
                Dialogs.labelled("Name each zone by", naming),
                notes);
        naming.requestFocus();
    }

    private void preview(Dropdown naming) {
        String chosen = naming.getValue();
        plan = null;
        showNotes(List.of(new Status(Tone.BUSY, "Reading the zones that exist…")));
        CompletableFuture<ZonePlan> planned =
                CompletableFuture.supplyAsync(() -> ZonePlan.of(fileName, features, chosen));
        sharedFeeds
                .loop()
                .when(
                        Futures.attempt(sharedFeeds.inspector().zones()::names)
                                .thenCombine(
                                        planned,
                                        (names, made) -> Map.entry(
                                                made,
                                                made.notes(names.zones().stream()
                                                        .map(ZoneName::value)
                                                        .collect(Collectors.toSet())))),
                        preview -> {
                            if (chosen.equals(naming.getValue())) {
                                plan = preview.getKey();
                                showNotes(preview.getValue());
                            }
                        },
                        failure -> showNotes(List.of(new Status(Tone.ERROR, Futures.message(failure)))));
    }

    private void showNotes(List<Status> latest) {
        notes.getChildren().setAll(latest.stream().map(SaveZonesDialog::line).toList());
    }

    private CompletableFuture<Void> submit() {
        ZonePlan chosen = plan;
        if (chosen == null) {
            throw Refusal.badInput("Nothing can be saved until the zones that exist have been read.");
        } else if (chosen.zones().isEmpty()) {
            throw Refusal.badInput("No feature can be a zone. A zone is a Polygon or a MultiPolygon.");
        }
        actions.run(Action.change(TITLE, Icon.SAVE, operator -> upload(chosen.zones(), operator))
                .operatorOnly()
                .on(fileName + " in " + deployment));
        return Futures.done();
    }

    private CompletableFuture<String> upload(List<ZonePlan.Zone> zones, Operator operator) {
        Meter meter = new Meter();
        Label count = Widgets.withId("zone-progress", Widgets.text(""));
        ZoneUpload upload = new ZoneUpload(zones, operator::saveZone, sharedFeeds.loop(), done -> {
            meter.show((double) done / zones.size(), Tone.BUSY);
            count.setText(Formats.count(done) + " of " + Formats.count(zones.size(), "zone"));
        });
        dialogs.showProgress(
                "Saving " + fileName + " as zones of " + deployment,
                "If you cancel, the zones that have been saved stay.",
                () -> {
                    showingProgress = false;
                    upload.cancel();
                },
                Widgets.vbox(meter, count));
        showingProgress = true;
        return upload.start().whenComplete((summary, failure) -> finish(upload));
    }

    private void finish(ZoneUpload upload) {
        if (showingProgress) {
            dialogs.dismiss();
        }
        if (upload.saved() > 0) {
            onSaved.run();
        }
        List<String> problems = upload.problems();
        if (problems.isEmpty() || dialogs.isOpen()) {
            return;
        }
        VBox list = Widgets.withId("zones-refused", Widgets.vbox());
        problems.stream()
                .limit(MAX_PROBLEMS_SHOWN)
                .forEach(problem -> list.getChildren().add(line(new Status(Tone.WARNING, problem))));
        if (problems.size() > MAX_PROBLEMS_SHOWN) {
            list.getChildren()
                    .add(Widgets.text("Copy the list for all " + Formats.count(problems.size()) + ".", Css.MUTED));
        }
        dialogs.showResult(
                "Not all of " + fileName + " was saved in " + deployment,
                upload.summary(),
                "Copy the list",
                () -> {
                    actions.run(ActionButtons.copyAction("Copy the list", () -> String.join("\n", problems)));
                    return Futures.done();
                },
                list);
    }

    private static StatusLabel line(Status status) {
        StatusLabel label = new StatusLabel();
        label.setWrapText(true);
        label.setMinHeight(Region.USE_PREF_SIZE);
        label.show(status);
        return label;
    }
}

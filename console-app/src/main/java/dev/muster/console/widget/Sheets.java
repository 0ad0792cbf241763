package dev.muster.console.widget;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.live.Status;
import dev.muster.core.model.Futures;
import dev.muster.core.model.Loop;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** Shows one form at a time over the window, which is disabled behind it. */
public final class Sheets extends StackPane {
    private static final double WIDTH = 520;

    private final StackPane behind = new StackPane();
    private final Loop loop;

    public Sheets(Loop loop) {
        this.loop = loop;
        getChildren().add(behind);
    }

    public void setContent(Node content) {
        dismiss();
        behind.getChildren().setAll(content);
    }

    /** Enter submits and Escape cancels. If {@code submit} fails the form stays, with all that was typed, and says why. */
    public void ask(
            String title, String explanation, String verb, Supplier<CompletableFuture<Void>> submit, Node... fields) {
        StatusLabel problem = Parts.named("sheet-problem", new StatusLabel());
        problem.setWrapText(true);
        problem.setMinHeight(USE_PREF_SIZE);
        Button confirm = Parts.named("sheet-confirm", Css.styled(new Button(verb), Css.PRIMARY));
        Button cancel = new Button("Cancel");
        VBox form = Parts.panel(Parts.text(title, Css.HEADING), Parts.paragraph(explanation, Css.MUTED));
        form.getChildren().addAll(fields);
        form.getChildren().addAll(problem, Parts.line(Parts.gap(), cancel, confirm));
        form.setMaxSize(WIDTH, USE_PREF_SIZE);
        StackPane veil = Css.styled(new StackPane(form), Css.VEIL);

        confirm.setDefaultButton(true);
        confirm.setOnAction(event -> loop.when(
                Futures.attempt(submit),
                done -> dismiss(veil),
                failure -> problem.show(new Status(Tone.WARNING, Futures.message(failure)))));
        cancel.setCancelButton(true);
        cancel.setOnAction(event -> dismiss(veil));
        dismiss();
        getChildren().add(veil);
        behind.setDisable(true);
        requireNonNullElse(form.lookup(".text-field"), cancel).requestFocus();
    }

    public boolean isAsking() {
        return behind.isDisabled();
    }

    /** A field under its name. */
    public static Node labelled(String name, Node field) {
        Label label = Parts.text(name, Css.CAPTION);
        label.setLabelFor(field);
        return new VBox(Css.STEP / 4, label, field);
    }

    private void dismiss() {
        dismiss(getChildren().size() > 1 ? getChildren().get(1) : this);
    }

    private void dismiss(Node veil) {
        getChildren().remove(veil);
        behind.setDisable(getChildren().size() > 1);
    }
}

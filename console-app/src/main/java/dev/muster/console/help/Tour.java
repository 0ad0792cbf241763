package dev.muster.console.help;

import dev.muster.console.screen.Navigator;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Widgets;
import dev.muster.core.drills.Drills;
import dev.muster.styles.Css;
import java.util.List;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;
import javafx.util.Duration;

/** Walks through the {@link TourScript}, on a card over the real screens. Those stay usable meanwhile. */
final class Tour {
    private static final Duration LOOK_EVERY = Duration.millis(250);

    private final CardLayer layer;
    private final Navigator navigator;
    private final List<TourStep> steps;

    /** For each step, how many of its cues have run. */
    private final int[] cuesRun;

    private final Timeline ticks = new Timeline(new KeyFrame(LOOK_EVERY, event -> tick()));
    private final Label position = Widgets.withId("tour-position", Widgets.text("", Css.CAPTION));
    private final Label title = Widgets.withId("tour-title", Widgets.text("", Css.HEADING));
    private final Label text = Widgets.paragraph("");
    private final StatusLabel status = Widgets.withId("tour-status", new StatusLabel());
    private final Button back = CardLayer.button("tour-back", "Back", () -> moveBy(-1));
    private final Button next = Css.styled(CardLayer.button("tour-next", "Next", () -> moveBy(1)), Css.PRIMARY);
    private int index;

    Tour(CardLayer layer, ScreenContext context, Drills drills) {
        this.layer = layer;
        navigator = context.navigator();
        steps = new TourScript(context, drills).steps();
        cuesRun = new int[steps.size()];
        ticks.setCycleCount(Animation.INDEFINITE);
        status.setWrapText(true);
        status.setMinHeight(VBox.USE_PREF_SIZE);
    }

    void start() {
        Button leave = Css.styled(CardLayer.button("tour-leave", "Leave the tour", layer::close), Css.FLAT);
        layer.show(
                "tour",
                ticks::stop,
                new VBox(position, title),
                text,
                status,
                Widgets.hbox(leave, Widgets.spacer(), back, next));
        ticks.play();
        moveBy(0);
    }

    private void moveBy(int change) {
        if (index + change == steps.size()) {
            layer.close();
            return;
        }
        index += change;
        TourStep step = steps.get(index);
        position.setText("Step " + (index + 1) + " of " + steps.size());
        title.setText(step.title());
        text.setText(step.text());
        back.setDisable(index == 0);
        next.setText(index == steps.size() - 1 ? "Finish" : "Next");
        runReadyCues();
        showScreen();
        tick();
    }

    private void tick() {
        if (runReadyCues()) {
            showScreen();
        }
        status.show(steps.get(index).status().get());
        layer.pointAt(steps.get(index).target());
    }

    /** Returns whether any ran. */
    private boolean runReadyCues() {
        List<TourStep.Cue> cues = steps.get(index).cues();
        int before = cuesRun[index];
        while (cuesRun[index] < cues.size() && cues.get(cuesRun[index]).ready().getAsBoolean()) {
            cues.get(cuesRun[index]++).run().run();
        }
        return cuesRun[index] > before;
    }

    private void showScreen() {
        navigator.go(steps.get(index).screen(), steps.get(index).selection());
        next.requestFocus();
    }
}

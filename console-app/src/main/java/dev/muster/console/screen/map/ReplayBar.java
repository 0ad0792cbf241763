package dev.muster.console.screen.map;

import dev.muster.console.action.Action;
import dev.muster.console.data.ChosenRange;
import dev.muster.console.data.FeedState;
import dev.muster.console.data.RangeChoice;
import dev.muster.console.screen.MapArea;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.Refusal;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/** The bar under the map that plays its history, and scrubs through it. */
final class ReplayBar extends HBox {
    private static final javafx.util.Duration FRAME = javafx.util.Duration.millis(300);
    private static final Duration DAY = Duration.ofHours(24);

    private final ReplayViewModel model;
    private final Timeline player;
    private final Scrubber scrubber;
    private final Button play;
    private final Button live;
    private final Button lastDay;
    private final Label start = Widgets.unshrinkable(Widgets.text("", Css.CAPTION));
    private final Label about = Widgets.withId("replay-about", Widgets.text("", Css.CAPTION));
    private final Label time = Widgets.unshrinkable(Widgets.withId("replay-time", Widgets.text("", Css.STRONG)));

    ReplayBar(ActionButtons buttons, ReplayViewModel model, ChosenRange range) {
        this.model = model;
        player = new Timeline(new KeyFrame(FRAME, event -> playNext()));
        player.setCycleCount(Animation.INDEFINITE);
        scrubber = Widgets.withId("scrubber", new Scrubber(model, player::stop));
        play = Widgets.withId(
                "replay-play",
                buttons.iconOnly(Action.show("Play or pause the map's history", Icon.START, this::togglePlaying)));
        live = Widgets.withId(
                "replay-live",
                buttons.create(Action.show("Show the map live", Icon.MUSTER, model::showLive), Css.FLAT));
        live.setText("Live");
        lastDay = Widgets.withId(
                "replay-day",
                buttons.create(
                        Action.show(
                                "Scrub the last 24 hours", Icon.LEASES, () -> range.choose(new RangeChoice.Last(DAY))),
                        Css.FLAT));
        lastDay.setText("24 h");
        Tooltip.install(scrubber, new Tooltip("Users in the busiest cell in view, over time. Drag to replay."));
        VBox track = new VBox(Widgets.hbox(start, Widgets.spacer(), about, Widgets.spacer(), time), scrubber);
        track.setMinWidth(0);
        track.setPrefWidth(0);
        HBox.setHgrow(track, Priority.ALWAYS);
        getChildren().addAll(play, track, lastDay, live);
        setMinHeight(USE_PREF_SIZE);
        Css.styled(this, Css.PANEL, Css.REPLAY);
        Widgets.runNowAndOnChange(
                () -> play.setGraphic((isPlaying() ? Icon.PAUSE : Icon.START).node()), player.statusProperty());
        Widgets.runNowAndOnChange(
                () -> {
                    if (model.shown().get().isEmpty() || getScene() == null) {
                        player.stop();
                    }
                },
                model.shown(),
                sceneProperty());
    }

    void refresh(MapArea view) {
        Map<Instant, Long> busiest = model.busiestIn(view);
        scrubber.show(busiest);
        long peak = busiest.values().stream().mapToLong(Long::longValue).max().orElse(0);
        start.setText(Formats.dateAndTime(model.range().from()));
        about.setText((model.feed().state().get() instanceof FeedState.Stale ? "Stale. " : "")
                + (peak > 0 ? "Busiest cell: " + Formats.count(peak) : whyNoBars()));
        time.setText(model.shown().get().map(model::describe).orElse("Now"));
        live.pseudoClassStateChanged(Css.CURRENT, model.shown().get().isEmpty());
        Widgets.setShown(lastDay, model.range().length().compareTo(DAY) < 0);
    }

    private String whyNoBars() {
        if (model.feed().value().isEmpty()) {
            return model.feed().state().get().problem().orElse("Reading the history…");
        }
        return model.moments().isEmpty() ? "Nothing was recorded in this range" : "No busy cell was in this view";
    }

    private boolean isPlaying() {
        return player.getStatus() == Animation.Status.RUNNING;
    }

    private void togglePlaying() {
        if (isPlaying()) {
            player.stop();
            return;
        } else if (model.moments().isEmpty()) {
            throw new Refusal(Refusal.Code.NOT_FOUND, whyNoBars());
        } else if (model.shown().get().isEmpty() || isAtTheEnd()) {
            model.showNearest(model.range().from());
        }
        player.playFromStart();
    }

    private void playNext() {
        if (isAtTheEnd()) {
            player.stop();
        } else {
            model.stepForward();
        }
    }

    private boolean isAtTheEnd() {
        return model.shown()
                .get()
                .map(moment -> model.moments().higherKey(moment.at()))
                .isEmpty();
    }
}

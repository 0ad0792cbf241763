package dev.muster.console.screen.drills;

import static java.util.stream.Collectors.joining;

import dev.muster.console.text.Formats;
import dev.muster.console.widget.Widgets;
import dev.muster.core.drills.ManualPhone;
import dev.muster.core.model.State;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.Stream;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** One friend in a phone's list: a presence dot, last seen and distance. */
final class FriendRow extends HBox {
    private final Region dot = Css.styled(new Region(), Css.PRESENCE_DOT);
    private final Label state = Widgets.text("", Css.CAPTION);
    private final Label distance = Widgets.unshrinkable(Widgets.text("", Css.CAPTION));

    FriendRow(String name, String colour) {
        super(Css.SPACING);
        setAlignment(Pos.CENTER_LEFT);
        String initials = Stream.of(name.split(" ", -1))
                .limit(2)
                .map(word -> word.substring(0, 1))
                .collect(joining());
        StackPane avatar = new StackPane(Widgets.text(initials, Css.AVATAR, colour), dot);
        avatar.setMaxHeight(USE_PREF_SIZE);
        StackPane.setAlignment(dot, Pos.BOTTOM_RIGHT);
        VBox lines = new VBox(Widgets.text(name, Css.STRONG), Widgets.hbox(state, Widgets.spacer(), distance));
        HBox.setHgrow(lines, Priority.ALWAYS);
        getChildren().addAll(avatar, lines);
    }

    void show(ManualPhone.Friend friend, Instant now) {
        State shown = friend.state();
        dot.setVisible(shown != null);
        (shown == State.ONLINE ? Tone.GOOD : shown == State.AWAY ? Tone.IDLE : Tone.NEUTRAL).applyTo(dot);
        state.setText(
                shown == State.OFFLINE && friend.lastSeen() != null
                        ? "Last seen " + Formats.duration(Duration.between(friend.lastSeen(), now)) + " ago"
                        : Formats.label(shown));
        distance.setText(friend.meters() == null ? "" : String.format(Locale.US, "%.1f km", friend.meters() / 1e3));
    }
}

package dev.muster.console.screen.drills;

import static java.util.stream.Collectors.joining;

import dev.muster.console.action.Action;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Buttons;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.StatusLabel;
import dev.muster.core.drills.ManualPhone;
import dev.muster.core.model.State;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.util.Locale;
import javafx.geometry.Insets;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/** One phone: what its app shows of the friend, what it was told, and what its owner can do. */
final class PhonePanel extends VBox {
    private static final int LINES = 6;

    private final ManualPhone phone;
    private final StatusLabel signal = new StatusLabel();
    private final Label watching = Parts.text("", Css.CAPTION);
    private final Label friend = Parts.text("", Css.FIGURE);
    private final Label distance = Parts.text("", Css.MUTED);
    private final Label told = Parts.text("", Css.CAPTION);
    private final TextField draft;
    private final Button chat;

    PhonePanel(ManualPhone phone, Buttons buttons) {
        super(Css.STEP);
        this.phone = phone;
        String name = phone.display().user().value();
        Parts.named(name, Css.styled(this, Css.PANEL));
        HBox tools = new HBox(
                Css.STEP / 2,
                button(buttons, "Connect", Icon.ATTACH, () -> phone.become(State.ONLINE)),
                button(buttons, "Idle", Icon.IDLE, () -> phone.become(State.AWAY)),
                button(buttons, "Cut off", Icon.CUT, phone::cutOff),
                button(buttons, "Quit", Icon.LEAVE, phone::hangUp));
        draft = Parts.field(name + "-draft", "A message, then Enter");
        HBox.setHgrow(draft, Priority.ALWAYS);
        draft.setOnAction(event -> {
            phone.say(draft.getText());
            draft.clear();
        });
        chat = button(
                buttons,
                "Chat",
                Icon.CHAT,
                () -> phone.setChatting(!phone.display().chatting()));
        getChildren()
                .addAll(
                        Parts.line(Parts.text(name, Css.STRONG), Parts.gap(), signal),
                        tools,
                        new VBox(watching, friend, distance),
                        Parts.scrolling(told),
                        Parts.line(Parts.whole(chat), draft));
    }

    void refresh() {
        ManualPhone.Display display = phone.display();
        Tone tone = switch (display.signal()) {
            case ONLINE -> Tone.GOOD;
            case AWAY -> Tone.IDLE;
            case CONNECTING -> Tone.BUSY;
            case CUT_OFF -> Tone.WARNING;
            case OFF -> Tone.QUIET;
        };
        signal.show(new Status(tone, Words.of(display.signal())));
        boolean connected = tone == Tone.GOOD || tone == Tone.IDLE;
        friend.setText(connected && !display.friendsState().isEmpty() ? display.friendsState() : Words.UNKNOWN);
        chat.setText(display.chatting() ? "Close" : "Open chat");
        draft.setDisable(!connected || !display.chatting());
        watching.setText(display.chatting() ? "It shows its friend as" : "It watches its friend once the chat is open");
        distance.setText(
                !connected
                        ? "Connect it to see."
                        : display.friendsMeters() == null
                                ? "not nearby"
                                : Words.count(display.friendsMeters()) + " m away");
        told.setText(display.told().stream()
                .limit(LINES)
                .map(line -> Words.time(line.at()) + "  " + line.text())
                .collect(joining("\n")));
    }

    private Button button(Buttons buttons, String title, Icon icon, Runnable step) {
        Button button = buttons.of(Action.show(title + " " + getId(), icon, step));
        button.setText(title);
        button.setPadding(new Insets(0.75 * Css.STEP, Css.STEP, 0.75 * Css.STEP, Css.STEP));
        return Parts.named(getId() + "-" + title.toLowerCase(Locale.ROOT).replace(' ', '-'), button);
    }
}

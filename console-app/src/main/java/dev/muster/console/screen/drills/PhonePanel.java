package dev.muster.console.screen.drills;

import static java.util.stream.Collectors.joining;

import dev.muster.console.action.Action;
import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Widgets;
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

/** One simulated phone: its friend's presence and distance, the pushes that it received, and buttons to control it. */
final class PhonePanel extends VBox {
    private static final int MAX_NOTICES = 6;

    private final ManualPhone phone;
    private final StatusLabel signal = new StatusLabel();
    private final Label watching = Widgets.text("", Css.CAPTION);
    private final Label friend = Widgets.text("", Css.FIGURE);
    private final Label distance = Widgets.text("", Css.MUTED);
    private final Label notices = Widgets.text("", Css.CAPTION);
    private final TextField draft;
    private final Button chat;

    PhonePanel(ManualPhone phone, ActionButtons buttons) {
        super(Css.SPACING);
        this.phone = phone;
        String name = phone.display().user().value();
        Widgets.withId(name, Css.styled(this, Css.PANEL));
        HBox tools = new HBox(
                Css.SPACING / 2,
                button(buttons, "Connect", Icon.ATTACH, () -> phone.become(State.ONLINE)),
                button(buttons, "Idle", Icon.IDLE, () -> phone.become(State.AWAY)),
                button(buttons, "Cut off", Icon.DISCONNECT, phone::cutOff),
                button(buttons, "Quit", Icon.LEAVE, phone::hangUp));
        draft = Widgets.field(name + "-draft", "A message, then Enter");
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
                        Widgets.hbox(Widgets.text(name, Css.STRONG), Widgets.spacer(), signal),
                        tools,
                        new VBox(watching, friend, distance),
                        Widgets.scrolling(notices),
                        Widgets.hbox(Widgets.unshrinkable(chat), draft));
    }

    void refresh() {
        ManualPhone.Display display = phone.display();
        Tone tone = switch (display.signal()) {
            case ONLINE -> Tone.GOOD;
            case AWAY -> Tone.IDLE;
            case CONNECTING -> Tone.BUSY;
            case CUT_OFF -> Tone.WARNING;
            case OFF -> Tone.NEUTRAL;
        };
        signal.show(new Status(tone, Formats.label(display.signal())));
        boolean connected = tone == Tone.GOOD || tone == Tone.IDLE;
        friend.setText(connected && !display.friendsState().isEmpty() ? display.friendsState() : Formats.UNKNOWN);
        chat.setText(display.chatting() ? "Close" : "Open chat");
        draft.setDisable(!connected || !display.chatting());
        watching.setText(display.chatting() ? "It shows its friend as" : "It watches its friend once the chat is open");
        distance.setText(
                !connected
                        ? "Connect it to see."
                        : display.friendsMeters() == null
                                ? "not nearby"
                                : Formats.count(display.friendsMeters()) + " m away");
        notices.setText(display.told().stream()
                .limit(MAX_NOTICES)
                .map(notice -> Formats.time(notice.at()) + "  " + notice.text())
                .collect(joining("\n")));
    }

    private Button button(ActionButtons buttons, String title, Icon icon, Runnable step) {
        Button button = buttons.create(Action.show(title + " " + getId(), icon, step));
        button.setText(title);
        button.setPadding(new Insets(0.75 * Css.SPACING, Css.SPACING, 0.75 * Css.SPACING, Css.SPACING));
        return Widgets.withId(getId() + "-" + title.toLowerCase(Locale.ROOT).replace(' ', '-'), button);
    }
}

package dev.muster.console.screen.drills;

import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Widgets;
import dev.muster.core.drills.ManualPhone;
import dev.muster.maps.Basemap;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** A phone, drawn as one. Its screen shows only what its node has pushed to it. */
final class PhoneView extends StackPane {
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm", Locale.ROOT);
    private static final double BUBBLE_WIDTH_SHARE = 0.75;
    private static final double STALE_OPACITY = 0.45;

    private final Label clock = Widgets.text("", Css.STRONG);
    private final Label node = Widgets.text("", Css.CAPTION);
    private final Node connected = Icon.SIGNAL.node();
    private final Node disconnected = Icon.DISCONNECT.node();
    private final StatusLabel signal = Widgets.unshrinkable(new StatusLabel());
    private final List<FriendRow> rows = new ArrayList<>();
    private final VBox friends = Css.styled(new VBox(Css.SPACING / 4), Css.PHONE_APP);
    private final PhoneMap map;
    private final VBox bubbles = new VBox(Css.SPACING / 2);
    private final Label problem = Widgets.paragraph("", Css.CAPTION, Css.PHONE_APP);
    private final TextField draft;
    private List<ManualPhone.Message> shownMessages = List.of();

    PhoneView(ManualPhone phone, CompletableFuture<Basemap> basemap, PhoneColours colours) {
        ManualPhone.Display display = phone.display();
        String id = display.user().value();
        Widgets.withId(id + "-device", Css.styled(this, Css.PHONE));
        for (ManualPhone.Friend friend : display.friends()) {
            rows.add(new FriendRow(friend.name(), colours.ofFriend(rows.size())));
        }
        Widgets.withId(id + "-friend", rows.get(0));
        Widgets.withId(id + "-friends", friends).getChildren().addAll(rows);
        map = Widgets.withId(id + "-map", Widgets.growing(new PhoneMap(phone, basemap, colours)));
        draft = Widgets.field(
                id + "-draft", "Message " + display.friends().get(0).name());
        draft.setOnAction(event -> {
            if (!draft.getText().isBlank()) {
                phone.say(draft.getText());
                draft.clear();
            }
        });
        HBox title = Widgets.hbox(Widgets.text(display.name(), Css.HEADING), Widgets.spacer(), signal);
        getChildren()
                .add(Css.styled(
                        new VBox(
                                Css.SPACING / 2,
                                statusBar(),
                                Css.styled(title, Css.PHONE_APP),
                                friends,
                                map,
                                Widgets.withId(id + "-chat", chat()),
                                problem,
                                Css.styled(new VBox(draft), Css.PHONE_APP)),
                        Css.PHONE_SCREEN));
    }

    void show(ManualPhone.Display display, Instant now) {
        clock.setText(CLOCK.format(now.atZone(Formats.zone())));
        node.setText(display.isConnected() ? display.node() : "");
        node.setGraphic(display.isConnected() ? connected : disconnected);
        Tone tone = switch (display.signal()) {
            case ONLINE -> Tone.GOOD;
            case AWAY -> Tone.IDLE;
            case CONNECTING -> Tone.BUSY;
            case CUT_OFF -> Tone.WARNING;
            case OFF -> Tone.NEUTRAL;
        };
        signal.show(new Status(tone, Formats.label(display.signal())));
        for (int index = 0; index < rows.size(); index++) {
            rows.get(index).show(display.friends().get(index), now);
        }
        friends.setOpacity(display.isConnected() ? 1 : STALE_OPACITY);
        map.requestLayout();
        if (!display.messages().equals(shownMessages)) {
            shownMessages = display.messages();
            bubbles.getChildren()
                    .setAll(shownMessages.stream().map(this::bubble).toList());
        }
        problem.setText(display.problem());
        Widgets.setShown(problem, !display.problem().isEmpty());
        draft.setDisable(!display.isConnected());
    }

    private Region statusBar() {
        HBox items = Css.styled(Widgets.hbox(clock, Widgets.spacer(), node), Css.PHONE_BAR);
        return new StackPane(items, Css.styled(new Region(), Css.PHONE_NOTCH));
    }

    private ScrollPane chat() {
        bubbles.setAlignment(Pos.BOTTOM_CENTER);
        bubbles.getChildren().add(Widgets.text("No messages yet. Type one below.", Css.CAPTION));
        ScrollPane pane = Css.styled(Widgets.scrolling(bubbles), Css.PHONE_CHAT);
        pane.setFitToHeight(true);
        pane.setVbarPolicy(ScrollPane.ScrollBarPolicy.NEVER);
        bubbles.heightProperty().addListener(grown -> pane.setVvalue(1));
        return pane;
    }

    private Node bubble(ManualPhone.Message message) {
        Label text = Widgets.paragraph(message.text(), Css.BUBBLE);
        text.maxWidthProperty().bind(widthProperty().multiply(BUBBLE_WIDTH_SHARE));
        HBox row = new HBox(message.own() ? Css.styled(text, Css.OWN_BUBBLE) : text);
        row.setAlignment(message.own() ? Pos.CENTER_RIGHT : Pos.CENTER_LEFT);
        return row;
    }
}

package dev.muster.console.screen.drills;

import dev.muster.console.action.Action;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Widgets;
import dev.muster.core.drills.ManualPhone;
import dev.muster.core.model.State;
import dev.muster.maps.Basemap;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import javafx.geometry.Insets;
import javafx.scene.control.Button;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/** One simulated phone, the engine's waits that explain what it shows, and buttons to control it. */
final class PhonePanel extends VBox {
    private final ManualPhone phone;
    private final PhoneView view;
    private final CountdownBar lease = new CountdownBar("""
            A phone counts as online while it holds a lease, and each heartbeat renews that.
            If its connection breaks, the lease is cut to a grace period, in which it can come back unnoticed.""");
    private final CountdownBar debounce = new CountdownBar("""
            A friend's changes are gathered for a few seconds before they are pushed,
            so that a phone that drops out and comes straight back bothers nobody.""");

    PhonePanel(ManualPhone phone, int side, ActionButtons buttons, CompletableFuture<Basemap> basemap) {
        super(Css.SPACING);
        this.phone = phone;
        setId(phone.display().user().value());
        view = Widgets.growing(new PhoneView(phone, basemap, new PhoneColours(side)));
        HBox tools = new HBox(
                Css.SPACING / 2,
                button(
                        buttons,
                        "Connect",
                        Icon.ATTACH,
                        "Open the app, and be online",
                        () -> phone.become(State.ONLINE)),
                button(buttons, "Idle", Icon.IDLE, "Stay connected, but be away", () -> phone.become(State.AWAY)),
                button(buttons, "Cut off", Icon.DISCONNECT, "Lose the signal, with no goodbye", phone::cutOff),
                button(buttons, "Quit", Icon.LEAVE, "Close the app, and say goodbye", phone::hangUp));
        VBox waits = new VBox(
                Css.SPACING / 2,
                Widgets.withId(getId() + "-lease", lease),
                Widgets.withId(getId() + "-debounce", debounce));
        getChildren().addAll(view, Widgets.withId(getId() + "-waits", waits), tools);
    }

    void refresh(Instant now) {
        ManualPhone.Display display = phone.display();
        view.show(display, now);
        ManualPhone.Waits waits = display.waits();
        if (waits == null) {
            lease.showIdle("Lease", "cannot be read");
            debounce.showIdle("Debounce", "cannot be read");
            return;
        }
        if (waits.lease() == null) {
            lease.showIdle("Lease", "none, so it is offline");
        } else if (waits.inGrace()) {
            lease.show("Grace", "goes offline", waits.lease(), now, Tone.WARNING);
        } else {
            lease.show("Lease", "unless renewed, ends", waits.lease(), now, Tone.GOOD);
        }
        if (waits.debounce() == null) {
            debounce.showIdle("Debounce", "no change is waiting");
        } else {
            debounce.show("Debounce", "hears of a change", waits.debounce(), now, Tone.BUSY);
        }
    }

    private Button button(ActionButtons buttons, String title, Icon icon, String meaning, Runnable step) {
        Button button = buttons.create(Action.show(title + " " + getId(), icon, step));
        button.setText(title);
        button.setGraphic(null);
        button.setTooltip(new Tooltip(meaning));
        button.setPadding(new Insets(Css.SPACING / 2, Css.SPACING, Css.SPACING / 2, Css.SPACING));
        button.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(button, Priority.ALWAYS);
        return Widgets.withId(getId() + "-" + title.toLowerCase(Locale.ROOT).replace(' ', '-'), button);
    }
}

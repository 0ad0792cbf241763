package dev.muster.console.screen.riders;

import static java.util.Objects.requireNonNull;

import dev.muster.console.action.Action;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Dropdown;
import dev.muster.console.widget.TermTooltips;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.ZoneName;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.animation.PauseTransition;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.TextField;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;

/** The controls that choose a {@link RiderFilter}. */
final class RiderFilterBar extends HBox {
    private static final Map<String, RiderStatus> STATUSES =
            Map.of("Free", RiderStatus.ONLINE, "Busy", RiderStatus.BUSY);
    private static final double TAGS_PIXELS = 136;
    private static final double ZONE_PIXELS = 168;
    private static final double TYPING_PAUSE_MILLIS = 300;

    private final RidersViewModel model;
    private final Dropdown status = new Dropdown("rider-status", "Free or busy");
    private final TextField tags = Widgets.field("rider-tags", "Tags: van, cold");
    private final Dropdown zone = new Dropdown("rider-zone", "Anywhere");
    private final Tooltip aboutZones = TermTooltips.wrapped("");
    private final Button clear;

    /** {@code onChange} is run once the model has the new filter. */
    RiderFilterBar(ActionButtons buttons, RidersViewModel model, Runnable onChange) {
        super(Css.SPACING);
        this.model = model;
        setAlignment(Pos.CENTER_LEFT);
        status.setOptions(List.of("Free", "Busy"));
        status.setTooltip(TermTooltips.wrapped(requireNonNull(RiderText.TERMS.get("Status"))));
        tags.setPrefWidth(TAGS_PIXELS);
        tags.setTooltip(TermTooltips.wrapped("Only riders who have all of these tags."));
        zone.setPrefWidth(ZONE_PIXELS);
        // A disabled control shows no tooltip, so its holder has it.
        StackPane zoneHolder = new StackPane(zone);
        Tooltip.install(zoneHolder, aboutZones);
        Runnable apply = () -> {
            model.setFilter(new RiderFilter(
                    status.picked().map(STATUSES::get).orElse(null),
                    RiderFilter.parseTags(tags.getText()),
                    zone.picked().map(ZoneName::new).orElse(null)));
            onChange.run();
        };
        PauseTransition typing = new PauseTransition(javafx.util.Duration.millis(TYPING_PAUSE_MILLIS));
        typing.setOnFinished(event -> apply.run());
        tags.textProperty().addListener((text, before, latest) -> typing.playFromStart());
        status.valueProperty().addListener((value, before, latest) -> apply.run());
        zone.valueProperty().addListener((value, before, latest) -> apply.run());
        clear = Widgets.withId(
                "clear-rider-filter", buttons.iconOnly(Action.show("Clear the riders' filter", Icon.CLOSE, () -> {
                    tags.clear();
                    status.getSelectionModel().selectFirst();
                    zone.getSelectionModel().selectFirst();
                    apply.run();
                })));
        getChildren().addAll(Widgets.unshrinkable(status), tags, zoneHolder, clear);
    }

    ObservableValue<String> zone() {
        return zone.valueProperty();
    }

    void refresh() {
        Optional<String> whyOff = model.whyNoZones().filter(any -> zone.picked().isEmpty());
        zone.setOptions(model.zoneNames());
        zone.setDisable(whyOff.isPresent());
        zone.setAccessibleHelp(whyOff.orElse(null));
        aboutZones.setText(whyOff.orElse("Only riders whose position is in this zone."));
        clear.setVisible(model.filter().isSet());
    }
}

package dev.muster.console.shell;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.data.ChosenRange;
import dev.muster.console.data.RangeChoice;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.Refusal;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import javafx.geometry.Pos;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TextField;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;

/** The field in which the shared range of time is shown and typed, with the usual ranges in its list. */
final class RangeField extends HBox {
    private static final List<String> USUAL = List.of("5m", "15m", "1h", "2h", "6h", "24h", "7d");
    private static final double MIN_PIXELS = 72;
    private static final double CHARACTER_PIXELS = 7.2;

    private final ChosenRange range;
    private final ActionRegistry actions;
    private final TextField typed = Widgets.field("range", "15m");

    RangeField(ChosenRange range, ActionButtons buttons) {
        this.range = range;
        actions = buttons.actions();
        typed.setAccessibleText("Range of time");
        typed.setTooltip(new Tooltip("The range of every chart, such as 15m, 2h, 7d, or 03:00 to 03:20. Ctrl+R"));
        typed.setOnAction(event -> choose(typed.getText()));
        typed.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ESCAPE) {
                refresh();
            }
        });
        typed.focusedProperty().addListener((focused, before, latest) -> refresh());
        typed.prefWidthProperty()
                .bind(typed.textProperty()
                        .map(text -> Math.max(
                                MIN_PIXELS, 3 * Css.SPACING + Math.min(44, text.length()) * CHARACTER_PIXELS)));
        MenuButton usual = Widgets.withId("usual-ranges", Css.styled(new MenuButton("", Icon.LEASES.node()), Css.FLAT));
        usual.setAccessibleText("Usual ranges");
        for (String text : USUAL) {
            MenuItem item = new MenuItem("Last " + text);
            item.setOnAction(event -> choose(text));
            usual.getItems().add(item);
        }
        actions.register(
                Action.show("Type a range of time", Icon.LEASES, this::edit).withShortcut("Shortcut+R"));
        getChildren()
                .addAll(
                        usual,
                        typed,
                        Widgets.withId(
                                "widen",
                                buttons.iconOnly(Action.show("Widen the range of time", Icon.ZOOM_OUT, range::widen))));
        setAlignment(Pos.CENTER_LEFT);
        Widgets.unshrinkable(Css.styled(this, Css.RANGE));
        Widgets.runNowAndOnChange(this::refresh, range.choice());
    }

    /** Shows the range in use, in place of whatever has been typed. */
    void refresh() {
        typed.setText(range.choice().get().text(range.now()));
    }

    private void edit() {
        if (!isVisible()) {
            throw new Refusal(Refusal.Code.NOT_FOUND, "This screen shows no range of time.");
        }
        typed.requestFocus();
        typed.selectAll();
    }

    private void choose(String text) {
        actions.run(Action.show("Choose the range", Icon.LEASES, () -> {
            range.choose(RangeChoice.parse(text, range.now()));
            refresh();
            typed.selectAll();
        }));
    }
}

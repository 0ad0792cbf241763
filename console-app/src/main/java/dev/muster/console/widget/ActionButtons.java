package dev.muster.console.widget;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.scene.control.Button;
import javafx.scene.control.Tooltip;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.input.KeyCombination;

/** Makes buttons that register an action, and run it through the {@link ActionRegistry}. */
public record ActionButtons(ActionRegistry actions) {
    /**
     * Returns a button for an action. If the action changes the deployment, the button shows a padlock while that is
     * read-only. While the action cannot be run, the button is drawn as off. It is not disabled, because a disabled
     * control gets no focus, tooltip or click with which to say why.
     */
    public Button create(Action action, String... classes) {
        Button button = Widgets.unshrinkable(
                Css.styled(new Button(action.title(), action.icon().node()), classes));
        actions.register(action);
        button.setOnAction(event -> actions.run(action));
        if (action.destroys()) {
            Css.styled(button, Css.DESTRUCTIVE);
        }
        if (action.needsUnlock()) {
            ReadOnlyBooleanProperty locked = actions.lock().locked();
            Widgets.runNowAndOnChange(
                    () -> button.setGraphic((locked.get() ? Icon.LOCKED : action.icon()).node()), locked);
        }
        if (action.needsUnlock() || action.needsOperator()) {
            Widgets.runNowAndOnChange(
                    () -> showOff(button, actions.whyOff(action)),
                    actions.lock().disabledReason(),
                    actions.role());
        }
        if (action.shortcut() != null || action.needsUnlock() || action.needsOperator()) {
            addTooltip(button, action);
        }
        return button;
    }

    public static void showOff(Button button, Optional<String> why) {
        button.pseudoClassStateChanged(Css.OFF, why.isPresent());
        button.setAccessibleHelp(why.orElse(null));
    }

    public Button iconOnly(Action action) {
        Button button = create(action, Css.FLAT, Css.ICON_BUTTON);
        addTooltip(button, action);
        return button;
    }

    private void addTooltip(Button button, Action action) {
        Tooltip tooltip = new Tooltip(action.title());
        tooltip.setOnShowing(event -> {
            String target = action.target().get();
            tooltip.setText(action.title()
                    + (target.isEmpty() ? "" : " · " + target)
                    + (action.shortcut() == null
                            ? ""
                            : "  " + KeyCombination.valueOf(action.shortcut()).getDisplayText())
                    + actions.whyOff(action).map(why -> "\n" + why).orElse(""));
        });
        button.setTooltip(tooltip);
    }

    /** Returns an action that puts some text on the clipboard. */
    public static Action copyAction(String title, Supplier<String> text) {
        return copyAction(title, Icon.COPY, text);
    }

    public static Action copyAction(String title, Icon icon, Supplier<String> text) {
        return Action.read(title, icon, () -> {
            Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.PLAIN_TEXT, text.get()));
            return completedFuture("It is on the clipboard.");
        });
    }
}

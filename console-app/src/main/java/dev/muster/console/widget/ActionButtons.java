package dev.muster.console.widget;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.Map;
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
     * read-only, and is disabled while it cannot be read.
     */
    public Button create(Action action, String... classes) {
        Button button = Widgets.unshrinkable(
                Css.styled(new Button(action.title(), action.icon().node()), classes));
        actions.register(action);
        button.setOnAction(event -> actions.run(action));
        if (action.needsUnlock()) {
            button.disableProperty().bind(actions.lock().disabledReason().isNotEmpty());
            ReadOnlyBooleanProperty locked = actions.lock().locked();
            Widgets.runNowAndOnChange(
                    () -> button.setGraphic((locked.get() ? Icon.LOCKED : action.icon()).node()), locked);
        }
        if (action.shortcut() != null) {
            button.setTooltip(new Tooltip(action.title() + "  "
                    + KeyCombination.valueOf(action.shortcut()).getDisplayText()));
        }
        return button;
    }

    public Button iconOnly(Action action) {
        Button button = create(action, Css.FLAT, Css.ICON_BUTTON);
        button.setTooltip(requireNonNullElse(button.getTooltip(), new Tooltip(action.title())));
        return button;
    }

    /** Returns an action that puts some text on the clipboard. */
    public static Action copyAction(String title, Supplier<String> text) {
        return Action.read(title, Icon.COPY, () -> {
            Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.PLAIN_TEXT, text.get()));
            return completedFuture("It is on the clipboard.");
        });
    }
}

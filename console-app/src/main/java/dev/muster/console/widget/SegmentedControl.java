package dev.muster.console.widget;

import dev.muster.console.action.Action;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.control.Button;
import javafx.scene.layout.HBox;

/** A row of buttons of which exactly one is selected. Each is an action, so the command palette finds it. */
public final class SegmentedControl<T> extends HBox {
    private final List<T> choices;
    private final ObjectProperty<T> chosen;

    public SegmentedControl(ActionButtons buttons, Icon icon, List<T> choices, Function<T, String> name) {
        this.choices = choices;
        chosen = new SimpleObjectProperty<>(choices.get(0));
        for (T choice : choices) {
            Action show =
                    Action.show("Show " + name.apply(choice).toLowerCase(Locale.ROOT), icon, () -> chosen.set(choice));
            Button button = buttons.create(show, Css.FLAT);
            button.setText(name.apply(choice));
            button.setGraphic(null);
            button.setId(show.title().toLowerCase(Locale.ROOT).replace(' ', '-'));
            Widgets.runNowAndOnChange(
                    () -> button.pseudoClassStateChanged(Css.CURRENT, choice.equals(chosen.get())), chosen);
            getChildren().add(button);
        }
        Widgets.unshrinkable(Css.styled(this, Css.SEGMENTED));
    }

    public ObjectProperty<T> chosen() {
        return chosen;
    }

    public List<T> choices() {
        return choices;
    }
}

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

/** A few choices side by side, of which one is always on. Each is an action, so the palette finds it. */
public final class Switch<T> extends HBox {
    private final ObjectProperty<T> chosen;

    public Switch(Buttons buttons, Icon icon, List<T> choices, Function<T, String> name) {
        chosen = new SimpleObjectProperty<>(choices.get(0));
        for (T choice : choices) {
            Action show =
                    Action.show("Show " + name.apply(choice).toLowerCase(Locale.ROOT), icon, () -> chosen.set(choice));
            Button button = buttons.of(show, Css.FLAT);
            button.setText(name.apply(choice));
            button.setGraphic(null);
            button.setId(show.title().toLowerCase(Locale.ROOT).replace(' ', '-'));
            Parts.watch(() -> button.pseudoClassStateChanged(Css.CURRENT, choice.equals(chosen.get())), chosen);
            getChildren().add(button);
        }
        Parts.whole(Css.styled(this, Css.SWITCH));
    }

    public ObjectProperty<T> chosen() {
        return chosen;
    }
}

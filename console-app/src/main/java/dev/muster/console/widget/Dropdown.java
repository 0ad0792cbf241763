package dev.muster.console.widget;

import dev.muster.styles.Css;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javafx.scene.control.ComboBox;
import javafx.scene.control.ListCell;
import org.jspecify.annotations.Nullable;

/**
 * A drop-down list whose first entry is the default, such as "All nodes". {@link #picked} is empty while the default is
 * selected.
 */
public final class Dropdown extends ComboBox<String> {
    private static final double ARROW_PIXELS = 20;

    private final String defaultOption;
    private boolean isQuiet;

    public Dropdown(String id, String defaultOption) {
        this.defaultOption = defaultOption;
        setId(id);
        setAccessibleText(defaultOption);
        getItems().add(defaultOption);
        setValue(defaultOption);
    }

    /**
     * Replaces the options after the default. The selected option stays on the list even if it is no longer among them.
     */
    public void setOptions(List<String> options) {
        Set<String> wanted = new LinkedHashSet<>(options);
        getItems().removeIf(item -> !item.equals(defaultOption) && !item.equals(getValue()) && !wanted.contains(item));
        getItems().forEach(wanted::remove);
        getItems().addAll(wanted);
    }

    /** Makes it look like a title, only as wide as what is selected. */
    public Dropdown quiet() {
        ListCell<String> shown = new ListCell<>() {
            @Override
            protected void updateItem(@Nullable String option, boolean empty) {
                super.updateItem(option, empty);
                setText(option);
                Dropdown.this.requestLayout();
            }
        };
        setButtonCell(shown);
        isQuiet = true;
        return Css.styled(this, Css.QUIET);
    }

    @Override
    protected double computePrefWidth(double height) {
        return isQuiet ? Math.ceil(getButtonCell().prefWidth(-1)) + ARROW_PIXELS : super.computePrefWidth(height);
    }

    public Optional<String> picked() {
        return Optional.ofNullable(getValue()).filter(value -> !value.equals(defaultOption));
    }
}

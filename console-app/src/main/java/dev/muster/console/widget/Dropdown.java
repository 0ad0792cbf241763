package dev.muster.console.widget;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javafx.scene.control.ComboBox;

/**
 * A drop-down list whose first entry is the default, such as "All nodes". {@link #picked} is empty while the default is
 * selected.
 */
public final class Dropdown extends ComboBox<String> {
    private final String defaultOption;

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

    public Optional<String> picked() {
        return Optional.ofNullable(getValue()).filter(value -> !value.equals(defaultOption));
    }
}

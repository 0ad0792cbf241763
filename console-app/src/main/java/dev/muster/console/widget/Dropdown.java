package dev.muster.console.widget;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javafx.scene.control.ComboBox;

/** A list to pick from, whose first entry stands for "any". */
public final class Dropdown extends ComboBox<String> {
    private final String defaultOption;

    public Dropdown(String id, String defaultOption) {
        this.defaultOption = defaultOption;
        setId(id);
        setAccessibleText(defaultOption);
        getItems().add(defaultOption);
        setValue(defaultOption);
    }

    /** What is picked stays on the list even if it is no longer offered. */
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

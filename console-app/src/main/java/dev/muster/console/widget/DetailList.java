package dev.muster.console.widget;

import static java.util.Objects.requireNonNull;

import dev.muster.styles.Css;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;

/** A list of names and values in two columns. Rows are reused, so a refresh changes only text. */
public final class DetailList extends GridPane {
    private final Map<String, Label> values = new LinkedHashMap<>();

    public record Detail(String name, String value) {}

    public DetailList() {
        super(2 * Css.SPACING, Css.SPACING / 2);
    }

    public void show(List<Detail> details) {
        if (!details.stream().map(Detail::name).toList().equals(List.copyOf(values.keySet()))) {
            values.clear();
            getChildren().clear();
            for (Detail detail : details) {
                Label value = Widgets.text("");
                addRow(values.size(), Widgets.unshrinkable(Widgets.text(detail.name(), Css.MUTED)), value);
                values.put(detail.name(), value);
            }
        }
        details.forEach(detail -> requireNonNull(values.get(detail.name())).setText(detail.value()));
    }
}

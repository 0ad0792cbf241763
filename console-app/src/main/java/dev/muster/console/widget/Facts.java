package dev.muster.console.widget;

import static java.util.Objects.requireNonNull;

import dev.muster.styles.Css;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;

/** Names, each with its value. The rows are kept, so a refresh changes only text. */
public final class Facts extends GridPane {
    private final Map<String, Label> values = new LinkedHashMap<>();

    public record Fact(String name, String value) {}

    public Facts() {
        super(2 * Css.STEP, Css.STEP / 2);
    }

    public void show(List<Fact> facts) {
        if (!facts.stream().map(Fact::name).toList().equals(List.copyOf(values.keySet()))) {
            values.clear();
            getChildren().clear();
            for (Fact fact : facts) {
                Label value = Parts.text("");
                addRow(values.size(), Parts.whole(Parts.text(fact.name(), Css.MUTED)), value);
                values.put(fact.name(), value);
            }
        }
        facts.forEach(fact -> requireNonNull(values.get(fact.name())).setText(fact.value()));
    }
}

package dev.muster.console.widget;

import static java.util.Comparator.comparing;

import dev.muster.console.data.Status;
import java.util.Comparator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import org.jspecify.annotations.Nullable;

/**
 * One column of a {@link DataTable}.
 *
 * @param width roughly the pixels that it needs; the table shares its width in proportion
 * @param text what is shown, filtered, copied and exported
 * @param graphic drawn in place of the text; null for plain text
 */
public record Column<T>(
        String title,
        double width,
        boolean numeric,
        Function<T, String> text,
        Comparator<T> order,
        @Nullable Supplier<Graphic<T>> graphic) {
    /** A cell's node, and the function that updates it for a row. The node is reused from one refresh to the next. */
    public record Graphic<T>(Node node, Consumer<T> show) {}

    public static <T> Column<T> text(String title, double width, Function<T, String> text) {
        return new Column<>(title, width, false, text, comparing(text), null);
    }

    /** Returns a numeric column, which sorts by value rather than by text, with unknown values first. */
    public static <T, V extends Comparable<V>> Column<T> figure(
            String title, double width, Function<T, @Nullable V> value, Function<@Nullable V, String> format) {
        return new Column<>(
                title,
                width,
                true,
                row -> format.apply(value.apply(row)),
                comparing(value, Comparator.nullsFirst(Comparator.naturalOrder())),
                null);
    }

    public static <T> Column<T> status(String title, double width, Function<T, Status> status) {
        return Column.<T>text(title, width, row -> status.apply(row).text()).withGraphic(() -> {
            StatusLabel label = new StatusLabel();
            return new Graphic<>(label, row -> label.show(status.apply(row)));
        });
    }

    /**
     * Returns a column of links. They take no keyboard focus, so use {@link DataTable#setOnOpen} to make Enter follow
     * one.
     */
    public static <T> Column<T> link(String title, double width, Function<T, String> text, Consumer<T> onClick) {
        return Column.text(title, width, text).withGraphic(() -> {
            Hyperlink link = Widgets.link("", () -> {});
            link.setFocusTraversable(false);
            return new Graphic<>(link, row -> {
                link.setText(text.apply(row));
                link.setOnAction(event -> onClick.accept(row));
            });
        });
    }

    public Column<T> withGraphic(Supplier<Graphic<T>> factory) {
        return new Column<>(title, width, numeric, text, order, factory);
    }
}

package dev.muster.console.widget;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.text.Formats;
import dev.muster.core.text.Spreadsheet;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.io.File;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.animation.PauseTransition;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.stage.FileChooser;
import org.jspecify.annotations.Nullable;

/**
 * A table that sorts, filters, copies and exports. A refresh matches rows by key and updates them in place. While a row
 * is selected or the pointer is over the table, rows also keep their order, so that nothing moves as the user clicks.
 */
public final class DataTable<T> extends VBox {
    private static final double FILTER_PIXELS = 136;
    private static final double SEARCH_PIXELS = 176;
    private static final javafx.util.Duration TYPING_PAUSE = javafx.util.Duration.millis(200);

    private final List<Column<T>> columns;
    private final Function<T, Object> key;
    private final TableView<ObjectProperty<T>> view = new TableView<>();
    private final TextField filter = Widgets.field("filter", "Filter");
    private final Label empty = Widgets.paragraph("", Css.EMPTY);
    private final HBox toolbar;
    private final ReadOnlyObjectWrapper<Optional<T>> selected = new ReadOnlyObjectWrapper<>(Optional.empty());
    private Map<Object, ObjectProperty<T>> rows = new LinkedHashMap<>();
    private Predicate<T> foundElsewhere = row -> false;
    private String whyEmpty = "";
    private String whyNoMatch = "No row has that text. Clear the filter to see them all.";
    private int limit = Integer.MAX_VALUE;
    private ZoneId zoneShown = Formats.zone();

    public DataTable(String id, String title, ActionButtons buttons, Function<T, Object> key, List<Column<T>> columns) {
        super(Css.SPACING / 2);
        this.columns = columns;
        this.key = key;
        columns.forEach(column -> view.getColumns().add(build(column)));
        view.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        view.setPlaceholder(empty);
        view.getSelectionModel().selectedItemProperty().addListener((item, before, latest) -> reportSelection());
        filter.setId(id + "-filter");
        filter.setPrefWidth(FILTER_PIXELS);
        filter.textProperty().addListener((text, before, latest) -> updateItems(true));

        Action copy = ActionButtons.copyAction(
                "Copy rows of " + title,
                () -> Spreadsheet.write(
                        cells(
                                view.getSelectionModel().isEmpty()
                                        ? view.getItems()
                                        : view.getSelectionModel().getSelectedItems()),
                        '\t'));
        view.setOnKeyPressed(event -> {
            if (event.isShortcutDown() && event.getCode() == KeyCode.C) {
                buttons.actions().run(copy);
            } else if (event.getCode() == KeyCode.ESCAPE) {
                view.getSelectionModel().clearSelection();
            }
        });
        Action export = Action.show("Export " + title + " as CSV", Icon.EXPORT, () -> export(id, buttons.actions()));
        toolbar = Widgets.hbox(
                Widgets.unshrinkable(Widgets.text(title, Css.STRONG)),
                Widgets.spacer(),
                filter,
                new HBox(buttons.iconOnly(copy), buttons.iconOnly(export)));
        getChildren().addAll(toolbar, Widgets.growing(Widgets.withId(id, view)));
        Widgets.growing(Css.styled(this, Css.PANEL));
    }

    /** Puts controls beside the title. */
    public void addTools(Node... tools) {
        toolbar.getChildren().addAll(1, List.of(tools));
    }

    /**
     * Lets the filter reach past the rows at hand, for a table that shows part of something larger. {@code search} is
     * given the filter's text when the typing pauses, and must lead to {@link #show} with what it found. Rows that
     * {@code found} accepts pass the filter even if they do not contain the text.
     */
    public void setSearch(String prompt, Consumer<String> search, Predicate<T> found) {
        foundElsewhere = found;
        filter.setPromptText(prompt);
        filter.setAccessibleText(prompt);
        filter.setPrefWidth(SEARCH_PIXELS);
        PauseTransition pause = new PauseTransition(TYPING_PAUSE);
        pause.setOnFinished(event -> search.accept(filter.getText().strip()));
        filter.textProperty().addListener((text, before, latest) -> pause.playFromStart());
    }

    /** Sets what to say when the filter leaves no row, which must not claim more than was searched. */
    public void setWhyNoMatch(String why) {
        whyNoMatch = why;
    }

    /** Shows only the first rows that pass the filter, which still searches them all. */
    public void setLimit(int rows) {
        limit = rows;
    }

    /** Sets what Enter or a double click does with a row. */
    public void setOnOpen(Consumer<T> open) {
        view.addEventFilter(
                KeyEvent.KEY_PRESSED,
                event -> selected.get()
                        .filter(row -> event.getCode() == KeyCode.ENTER)
                        .ifPresent(open));
        view.setOnMouseClicked(event ->
                selected.get().filter(row -> event.getClickCount() == 2).ifPresent(open));
    }

    public void setTitleOfLastColumn(String title) {
        view.getColumns().get(columns.size() - 1).setText(title);
    }

    public void setColumnsShown(Predicate<Column<T>> shown) {
        IntStream.range(0, columns.size())
                .forEach(i -> view.getColumns().get(i).setVisible(shown.test(columns.get(i))));
    }

    /** Replaces the rows. {@code ifNone} is shown if there are none, and should say why and what to do about it. */
    public void show(List<T> latest, String ifNone) {
        Map<Object, ObjectProperty<T>> next = new LinkedHashMap<>();
        for (T value : latest) {
            ObjectProperty<T> row = rows.getOrDefault(key.apply(value), new SimpleObjectProperty<>());
            row.set(value);
            next.put(key.apply(value), row);
        }
        rows = next;
        whyEmpty = ifNone;
        if (!zoneShown.equals(Formats.zone())) {
            zoneShown = Formats.zone();
            view.refresh();
        }
        updateItems(view.getSelectionModel().isEmpty() && !view.isHover());
    }

    public ReadOnlyObjectProperty<Optional<T>> selected() {
        return selected.getReadOnlyProperty();
    }

    public void clearSelection() {
        view.getSelectionModel().clearSelection();
    }

    public void select(Object rowKey) {
        Optional.ofNullable(rows.get(rowKey)).ifPresent(view.getSelectionModel()::select);
    }

    private void updateItems(boolean mayReorder) {
        String wanted = filter.getText().strip().toLowerCase(Locale.ROOT);
        Set<ObjectProperty<T>> passing = rows.values().stream()
                .filter(row -> wanted.isEmpty()
                        || foundElsewhere.test(row.get())
                        || columns.stream()
                                .anyMatch(column -> column.text()
                                        .apply(row.get())
                                        .toLowerCase(Locale.ROOT)
                                        .contains(wanted)))
                .limit(limit)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        ObjectProperty<T> chosen = view.getSelectionModel().getSelectedItem();
        if (chosen != null && !passing.contains(chosen)) {
            view.getSelectionModel().clearSelection();
        }
        if (mayReorder && view.getSelectionModel().isEmpty()) {
            List<ObjectProperty<T>> ordered = view.getComparator() == null
                    ? List.copyOf(passing)
                    : passing.stream().sorted(view.getComparator()).toList();
            if (!ordered.equals(view.getItems())) {
                // JavaFX forgets the sort order when all the items are replaced.
                List<TableColumn<ObjectProperty<T>, ?>> sortOrder = List.copyOf(view.getSortOrder());
                view.getItems().setAll(ordered);
                view.getSortOrder().setAll(sortOrder);
            }
        } else {
            view.getItems().retainAll(passing);
            view.getItems().forEach(passing::remove);
            view.getItems().addAll(passing);
        }
        empty.setText(rows.isEmpty() ? whyEmpty : whyNoMatch);
        reportSelection();
    }

    private void reportSelection() {
        selected.set(
                Optional.ofNullable(view.getSelectionModel().getSelectedItem()).map(ObjectProperty::get));
    }

    private List<List<String>> cells(List<ObjectProperty<T>> chosen) {
        Stream<List<String>> body = chosen.stream()
                .map(row -> columns.stream()
                        .map(column -> column.text().apply(row.get()))
                        .toList());
        return Stream.concat(
                        Stream.of(view.getColumns().stream()
                                .map(TableColumn::getText)
                                .toList()),
                        body)
                .toList();
    }

    private void export(String name, ActionRegistry actions) {
        List<List<String>> cells = cells(view.getItems());
        FileChooser chooser = new FileChooser();
        chooser.setInitialFileName(name + ".csv");
        File file = chooser.showSaveDialog(getScene().getWindow());
        if (file != null) {
            actions.run(Action.read(
                    "Export CSV",
                    Icon.EXPORT,
                    () -> CompletableFuture.runAsync(() -> Spreadsheet.save(cells, file.toPath()))
                            .thenApply(saved ->
                                    "Wrote " + Formats.count(cells.size() - 1L, "row") + " to " + file + ".")));
        }
    }

    private TableColumn<ObjectProperty<T>, T> build(Column<T> column) {
        TableColumn<ObjectProperty<T>, T> built = new TableColumn<>(column.title());
        built.setPrefWidth(column.width());
        built.setReorderable(false);
        built.setComparator(column.order());
        built.setCellValueFactory(TableColumn.CellDataFeatures::getValue);
        built.setCellFactory(any -> new RowCell<>(column));
        if (column.numeric()) {
            built.getStyleClass().add(Css.NUMERIC);
        }
        return built;
    }

    private static final class RowCell<T> extends TableCell<ObjectProperty<T>, T> {
        private final Column<T> column;
        private final Column.@Nullable Graphic<T> graphic;

        RowCell(Column<T> column) {
            this.column = column;
            graphic = column.graphic() == null ? null : column.graphic().get();
        }

        @Override
        protected void updateItem(@Nullable T row, boolean blank) {
            super.updateItem(row, blank);
            setText(row == null || graphic != null ? null : column.text().apply(row));
            setGraphic(row == null || graphic == null ? null : graphic.node());
            if (row != null && graphic != null) {
                graphic.show().accept(row);
            }
        }
    }
}

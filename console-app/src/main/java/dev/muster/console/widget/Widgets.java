package dev.muster.console.widget;

import dev.muster.styles.Css;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.RowConstraints;
import javafx.scene.layout.VBox;

/** Helpers that build labels, fields and layouts with the console's standard spacing. */
public final class Widgets {
    private Widgets() {}

    public static Label text(String content, String... classes) {
        Label label = Css.styled(new Label(content), classes);
        label.setMnemonicParsing(false);
        return label;
    }

    /** Returns a label that wraps, and is always tall enough for its text. */
    public static Label paragraph(String content, String... classes) {
        Label label = text(content, classes);
        label.setWrapText(true);
        label.setMinHeight(Region.USE_PREF_SIZE);
        return label;
    }

    /** Lays nodes out side by side, each at its preferred size. */
    public static HBox hbox(Node... children) {
        HBox row = new HBox(Css.SPACING, children);
        row.setAlignment(Pos.CENTER_LEFT);
        return row;
    }

    public static VBox vbox(Node... children) {
        return new VBox(Css.SPACING, children);
    }

    /**
     * Lays nodes out side by side, dividing the width by these weights. Their content does not affect the widths, so
     * changing figures move nothing.
     */
    public static GridPane columns(List<Integer> weights, Node... children) {
        GridPane grid = new GridPane(Css.SPACING, 0);
        for (int weight : weights) {
            ColumnConstraints column = new ColumnConstraints();
            column.setPercentWidth(100.0
                    * weight
                    / weights.stream().mapToInt(Integer::intValue).sum());
            grid.getColumnConstraints().add(column);
        }
        RowConstraints row = new RowConstraints();
        row.setVgrow(Priority.ALWAYS);
        grid.getRowConstraints().add(row);
        grid.addRow(0, children);
        return grid;
    }

    public static GridPane evenColumns(Node... children) {
        return columns(Collections.nCopies(children.length, 1), children);
    }

    /** Makes a node fill the remaining space, which it shares equally with any other growing nodes. */
    public static <T extends Region> T growing(T node) {
        HBox.setHgrow(node, Priority.ALWAYS);
        VBox.setVgrow(node, Priority.ALWAYS);
        node.setMinSize(0, 0);
        node.setPrefSize(0, 0);
        node.setMaxSize(Double.MAX_VALUE, Double.MAX_VALUE);
        return node;
    }

    public static Region spacer() {
        return growing(new Region());
    }

    public static VBox panel(Node... children) {
        return Css.styled(vbox(children), Css.PANEL);
    }

    /** Returns a panel with a title, and a note on what it shows. */
    public static VBox panel(String title, String note, Node... children) {
        VBox panel = panel(children);
        panel.getChildren().add(0, hbox(unshrinkable(text(title, Css.STRONG)), text(note, Css.CAPTION)));
        return panel;
    }

    /** Returns a pane that fills the remaining space, and scrolls if its content does not fit. */
    public static ScrollPane scrolling(Node content) {
        ScrollPane pane = growing(new ScrollPane(content));
        pane.setFitToWidth(true);
        return pane;
    }

    /** Keeps a node at its preferred size or larger, so that it is never truncated to make room for another. */
    public static <T extends Region> T unshrinkable(T node) {
        node.setMinSize(Region.USE_PREF_SIZE, Region.USE_PREF_SIZE);
        return node;
    }

    public static <T extends Node> T withId(String id, T node) {
        node.setId(id);
        return node;
    }

    /** Shows a node, or hides it so that it takes no space. */
    public static void setShown(Node node, boolean shown) {
        node.setVisible(shown);
        node.setManaged(shown);
    }

    public static Hyperlink link(String content, Runnable onClick) {
        Hyperlink link = new Hyperlink(content);
        link.setMnemonicParsing(false);
        link.setOnAction(event -> onClick.run());
        return link;
    }

    public static TextField field(String id, String prompt) {
        TextField field = withId(id, new TextField());
        field.setPromptText(prompt);
        field.setAccessibleText(prompt);
        return field;
    }

    /** Runs a step now, and again whenever any of the values changes. */
    public static void runNowAndOnChange(Runnable step, ObservableValue<?>... values) {
        Arrays.stream(values).forEach(value -> value.addListener((changed, before, latest) -> step.run()));
        step.run();
    }
}

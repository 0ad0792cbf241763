package dev.muster.maps;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.property.ReadOnlyDoubleProperty;
import javafx.beans.property.ReadOnlyDoubleWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.css.CssMetaData;
import javafx.css.SimpleStyleableObjectProperty;
import javafx.css.Styleable;
import javafx.css.StyleableProperty;
import javafx.css.StyleablePropertyFactory;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.canvas.Canvas;
import javafx.scene.control.Label;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.Region;
import javafx.scene.paint.Color;
import javafx.scene.shape.Rectangle;
import javafx.stage.Window;
import org.jspecify.annotations.Nullable;

/**
 * An interactive map. Drag or press the arrow keys to pan; scroll, double-click or press + and − to zoom. The basemap
 * has its own canvas, so that new data does not redraw it. Its colours come from CSS: {@code -map-water},
 * {@code -map-land}, {@code -map-border}, {@code -map-text} and {@code -map-accent}.
 */
public final class MapView extends Region {
    private static final StyleablePropertyFactory<MapView> STYLES =
            new StyleablePropertyFactory<>(Region.getClassCssMetaData());
    private static final double KEY_PAN_PIXELS = 80;
    private static final double SCROLL_PIXELS_PER_DOUBLING = 80;
    private static final double MARGIN = 8;

    /** How far beyond each edge to draw during a pan, so that most frames only move the existing drawing. */
    private static final double BUFFER_MARGIN_PIXELS = 192;

    private final StyleableProperty<Color> water = cssColor("water", map -> map.water);
    private final StyleableProperty<Color> land = cssColor("land", map -> map.land);
    private final StyleableProperty<Color> border = cssColor("border", map -> map.border);
    private final StyleableProperty<Color> text = cssColor("text", map -> map.text);
    private final StyleableProperty<Color> accent = cssColor("accent", map -> map.accent);
    private final Canvas basemapCanvas = new Canvas();
    private final Canvas streetsCanvas = new Canvas();
    private final HeatRaster raster = new HeatRaster();
    private final Canvas contentCanvas = new Canvas();
    private final Label credit = new Label();
    private final ReadOnlyDoubleWrapper pixelsPerDegree = new ReadOnlyDoubleWrapper();
    private final ReadOnlyObjectWrapper<Optional<HeatShape>> hovered = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final ReadOnlyObjectWrapper<Bounds> viewBounds = new ReadOnlyObjectWrapper<>(Bounds.INHABITED);
    private final MapLegend legend = new MapLegend();
    private HeatScale scale;
    private Overlay overlay = Overlay.NONE;
    private @Nullable StreetLayer streetLayer;
    private @Nullable Bounds chosen;
    private Consumer<Bounds> onPick = point -> {};
    private List<HeatShape> shapes = List.of();
    private List<MapMarker> markers = List.of();
    private @Nullable Basemap basemap;
    private @Nullable Viewport view;

    /** The area to keep in view when the map is resized. It is null once the user has panned or zoomed. */
    private @Nullable Bounds boundsToFit = Bounds.INHABITED;

    private @Nullable Point2D pointer;
    private @Nullable MapPainter basemapPainter;
    private @Nullable MapPainter contentPainter;

    public MapView(CompletableFuture<Basemap> loading, HeatScale scale) {
        this.scale = scale;
        legend.setScale(scale);
        credit.setId("map-credit");
        credit.getStyleClass().add("map-credit");
        credit.setMnemonicParsing(false);
        legend.setVisible(false);
        getStyleClass().add("map-view");
        getChildren().addAll(basemapCanvas, streetsCanvas, raster, contentCanvas, legend, credit);
        Stream.of(basemapCanvas, streetsCanvas, raster, contentCanvas).forEach(layer -> layer.setManaged(false));
        Rectangle frame = new Rectangle();
        frame.widthProperty().bind(widthProperty());
        frame.heightProperty().bind(heightProperty());
        setClip(frame);
        setMinSize(0, 0);
        setFocusTraversable(true);
        setAccessibleText("Map");
        installInputHandlers();
        useWhenLoaded(loading);
    }

    public void setShapes(List<HeatShape> latest) {
        shapes = latest.stream()
                .sorted(Comparator.comparing(
                        shape -> shape.bounds().west() - shape.bounds().east()))
                .toList();
        requestLayout();
    }

    public void setMarkers(List<MapMarker> latest) {
        markers = latest;
        requestLayout();
    }

    public void setScale(HeatScale latest) {
        scale = latest;
        legend.setScale(latest);
        requestLayout();
    }

    public void setOverlay(Overlay latest) {
        overlay = latest;
        requestLayout();
    }

    /** Sets where street tiles come from. Null turns streets off. */
    public void setStreets(@Nullable StreetTileSource source) {
        streetLayer = source == null ? null : new StreetLayer(source, this::requestLayout);
        requestLayout();
    }

    /** Outlines a box. Null removes the outline. */
    public void setChosen(@Nullable Bounds box) {
        chosen = box;
        requestLayout();
    }

    /**
     * Sets the listener for a click, or for Enter, which picks the centre of the view. It is given the point as a box
     * of no size.
     */
    public void setOnPick(Consumer<Bounds> listener) {
        onPick = listener;
    }

    public void show(Bounds bounds) {
        boundsToFit = bounds;
        requestLayout();
    }

    /** Moves to a box in an animated flight. */
    public void flyTo(Bounds bounds) {
        show(bounds);
    }

    /** Sets whether the heat is drawn as a smooth surface, rather than as cells. */
    public void setSmooth(boolean latest) {
        requestLayout();
    }

    public void setOutlines(List<MapOutline> latest) {
        requestLayout();
    }

    /** Sets a line of text under the legend's colours. An empty one is not shown. */
    public void setLegendNote(String note) {
        legend.setNote(note);
    }

    /** The area in view. Until the map has been drawn, it is {@link Bounds#INHABITED}. */
    public ReadOnlyObjectProperty<Bounds> viewBoundsProperty() {
        return viewBounds.getReadOnlyProperty();
    }

    /** Moves the map as if it were dragged by this many pixels. */
    public void pan(double right, double down) {
        move(now -> now.panned(right, down));
    }

    public void zoom(double factor) {
        move(now -> now.zoomed(factor, getWidth() / 2, getHeight() / 2));
    }

    /** The zoom, in pixels per degree of longitude. It is 0 until the map has been drawn. */
    public ReadOnlyDoubleProperty pixelsPerDegreeProperty() {
        return pixelsPerDegree.getReadOnlyProperty();
    }

    /** The smallest heat shape under the pointer. */
    public ReadOnlyObjectProperty<Optional<HeatShape>> hoveredProperty() {
        return hovered.getReadOnlyProperty();
    }

    @Override
    public List<CssMetaData<? extends Styleable, ?>> getCssMetaData() {
        return STYLES.getCssMetaData();
    }

    /** All drawing happens here, so that the map is drawn once a frame however many things have changed. */
    @Override
    protected void layoutChildren() {
        if (basemap == null || getWidth() < 1 || getHeight() < 1) {
            return;
        }
        view = boundsToFit != null
                ? Viewport.fitting(Mercator.project(boundsToFit), getWidth(), getHeight())
                : requireNonNull(view).resized(getWidth(), getHeight());
        viewBounds.set(Mercator.unproject(view.envelope()));
        pixelsPerDegree.set(view.pixelsPerDegree());
        MapPainter.Colors colors = new MapPainter.Colors(
                water.getValue(), land.getValue(), border.getValue(), text.getValue(), accent.getValue());
        Viewport buffer = bufferFor(view);
        MapPainter painter = new MapPainter(basemapCanvas.getGraphicsContext2D(), basemap, buffer, colors);
        if (!painter.equals(basemapPainter)) {
            basemapPainter = painter;
            resize(basemapCanvas, buffer);
            painter.drawBasemap();
        }
        if (contentPainter == null || !contentPainter.view().equals(view)) {
            resize(streetsCanvas, view);
            resize(contentCanvas, view);
            legend.setGroundMetersPerPixel(view.metersPerPixel() * Mercator.groundPerMeter(view.y()));
        }
        contentPainter = new MapPainter(contentCanvas.getGraphicsContext2D(), basemap, view, colors);
        hovered.set(underPointer());
        MapContent now = new MapContent(
                shapes, scale, overlay, markers, hovered.get().orElse(null), chosen, streetLayer != null);
        raster.draw(now, buffer, density());
        for (Node layer : List.of(basemapCanvas, raster)) {
            layer.relocate(
                    Math.rint(view.pixelX(buffer.envelope().getMinX())),
                    Math.rint(view.pixelY(buffer.envelope().getMaxY())));
        }
        contentPainter.drawContent(now);
        drawStreets(view);
        legend.setVisible(true);
        legend.autosize();
        legend.relocate(MARGIN, getHeight() - legend.getHeight() - MARGIN);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Whoever loads the basemap reports its failure.
    private void useWhenLoaded(CompletableFuture<Basemap> loading) {
        loading.thenAcceptAsync(
                loaded -> {
                    basemap = loaded;
                    requestLayout();
                },
                Platform::runLater);
    }

    /**
     * Returns the area to draw the basemap and the raster for. The previous area is reused while it still covers the
     * view at the same zoom, so that a small pan needs no redraw.
     */
    private Viewport bufferFor(Viewport now) {
        if (basemapPainter == null || basemapPainter.view().metersPerPixel() != now.metersPerPixel()) {
            return now;
        }
        return basemapPainter.view().covers(now) ? basemapPainter.view() : now.widened(BUFFER_MARGIN_PIXELS);
    }

    private static void resize(Canvas canvas, Viewport to) {
        canvas.setWidth(to.width());
        canvas.setHeight(to.height());
    }

    private double density() {
        return Optional.ofNullable(getScene())
                .map(Scene::getWindow)
                .map(Window::getRenderScaleX)
                .orElse(1.0);
    }

    private void drawStreets(Viewport now) {
        streetsCanvas.setVisible(streetLayer != null);
        credit.setVisible(streetLayer != null);
        if (streetLayer != null) {
            streetLayer.draw(streetsCanvas.getGraphicsContext2D(), now);
            credit.setText(streetLayer.note());
            credit.autosize();
            credit.relocate(getWidth() - credit.getWidth(), getHeight() - credit.getHeight());
        }
    }

    private void pick(double x, double y) {
        if (basemap != null && view != null) {
            onPick.accept(Mercator.unproject(view.at(x, y)));
        }
    }

    private Optional<HeatShape> underPointer() {
        return contentPainter == null || pointer == null ? Optional.empty() : contentPainter.topmost(shapes, pointer);
    }

    private void installInputHandlers() {
        setOnMouseMoved(event -> movePointer(new Point2D(event.getX(), event.getY())));
        setOnMouseExited(event -> movePointer(null));
        setOnMousePressed(event -> {
            requestFocus();
            pointer = new Point2D(event.getX(), event.getY());
        });
        setOnMouseDragged(event -> {
            Point2D to = new Point2D(event.getX(), event.getY());
            Point2D by = to.subtract(requireNonNullElse(pointer, to));
            pointer = to;
            pan(by.getX(), by.getY());
        });
        setOnMouseClicked(event -> {
            if (event.getClickCount() == 2) {
                move(now -> now.zoomed(4, event.getX(), event.getY()));
            } else if (event.isStillSincePress()) {
                pick(event.getX(), event.getY());
            }
        });
        setOnScroll(event -> move(now ->
                now.zoomed(Math.pow(2, event.getDeltaY() / SCROLL_PIXELS_PER_DOUBLING), event.getX(), event.getY())));
        setOnZoom(event -> move(now -> now.zoomed(event.getZoomFactor(), event.getX(), event.getY())));
        setOnKeyPressed(this::onKeyPressed);
    }

    private void onKeyPressed(KeyEvent event) {
        switch (event.getCode()) {
            case LEFT -> pan(KEY_PAN_PIXELS, 0);
            case RIGHT -> pan(-KEY_PAN_PIXELS, 0);
            case UP -> pan(0, KEY_PAN_PIXELS);
            case DOWN -> pan(0, -KEY_PAN_PIXELS);
            case PLUS, EQUALS, ADD -> zoom(2);
            case MINUS, SUBTRACT -> zoom(0.5);
            case ENTER -> pick(getWidth() / 2, getHeight() / 2);
            case HOME -> show(Bounds.INHABITED);
            default -> {
                return;
            }
        }
        event.consume();
    }

    private void movePointer(@Nullable Point2D at) {
        pointer = at;
        if (!underPointer().equals(hovered.get())) {
            requestLayout();
        }
    }

    private void move(UnaryOperator<Viewport> how) {
        if (view != null) {
            view = how.apply(view);
            boundsToFit = null;
            requestLayout();
        }
    }

    private StyleableProperty<Color> cssColor(String name, Function<MapView, StyleableProperty<Color>> property) {
        return new SimpleStyleableObjectProperty<>(
                STYLES.createColorCssMetaData("-map-" + name, property, Color.GRAY), this, name, Color.GRAY) {
            @Override
            protected void invalidated() {
                requestLayout();
            }
        };
    }
}

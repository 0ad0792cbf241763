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
 * The map. Drag or press the arrows to pan; scroll, double-click or press + and − to zoom. The basemap has a canvas of its
 * own, so that new tiles do not draw it again. Its colours come from CSS: {@code -map-water}, {@code -map-land}, {@code
 * -map-border}, {@code -map-text} and {@code -map-accent}.
 */
public final class MapView extends Region {
    private static final StyleablePropertyFactory<MapView> STYLES =
            new StyleablePropertyFactory<>(Region.getClassCssMetaData());
    private static final double KEY_PAN_PIXELS = 80;
    private static final double SCROLL_PIXELS_PER_DOUBLING = 80;
    private static final double MARGIN = 8;

    /** What is drawn beyond each edge during a pan, so that most of its frames only slide the drawing. */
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

    /** What is kept in view when the size changes, until the user moves the map. */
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

    /** Null turns streets off. */
    public void setStreets(@Nullable StreetTileSource source) {
        streetLayer = source == null ? null : new StreetLayer(source, this::requestLayout);
        requestLayout();
    }

    /** Outlines a box, or none. */
    public void setChosen(@Nullable Bounds box) {
        chosen = box;
        requestLayout();
    }

    /** Is told of a click, or of Enter for the middle of the view, as a box with no size. */
    public void setOnPick(Consumer<Bounds> listener) {
        onPick = listener;
    }

    public void show(Bounds bounds) {
        boundsToFit = bounds;
        requestLayout();
    }

    /** As if it were dragged by so many pixels. */
    public void pan(double right, double down) {
        move(now -> now.panned(right, down));
    }

    public void zoom(double factor) {
        move(now -> now.zoomed(factor, getWidth() / 2, getHeight() / 2));
    }

    /** Of longitude; 0 until the map has been drawn. */
    public ReadOnlyDoubleProperty pixelsPerDegreeProperty() {
        return pixelsPerDegree.getReadOnlyProperty();
    }

    /** The smallest tile under the pointer. */
    public ReadOnlyObjectProperty<Optional<HeatShape>> hoveredProperty() {
        return hovered.getReadOnlyProperty();
    }

    @Override
    public List<CssMetaData<? extends Styleable, ?>> getCssMetaData() {
        return STYLES.getCssMetaData();
    }

    /** Drawing happens here, so that however many things change between two frames, it happens once. */
    @Override
    protected void layoutChildren() {
        if (basemap == null || getWidth() < 1 || getHeight() < 1) {
            return;
        }
        view = boundsToFit != null
                ? Viewport.fitting(basemap.mercator.project(boundsToFit), getWidth(), getHeight())
                : requireNonNull(view).resized(getWidth(), getHeight());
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
            legend.setGroundMetersPerPixel(view.metersPerPixel() * basemap.mercator.groundPerMeter(view.y()));
        }
        contentPainter = new MapPainter(contentCanvas.getGraphicsContext2D(), basemap, view, colors);
        hovered.set(underPointer());
        MapContent now = new MapContent(
                shapes, scale, overlay, markers, hovered.get().orElse(null), chosen, streetLayer != null);
        raster.draw(now, basemap.mercator, buffer, density());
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

    @SuppressWarnings("FutureReturnValueIgnored") // Whoever loads the atlas reports its failure.
    private void useWhenLoaded(CompletableFuture<Basemap> loading) {
        loading.thenAcceptAsync(
                loaded -> {
                    basemap = loaded;
                    requestLayout();
                },
                Platform::runLater);
    }

    /** What the basemap and the mosaic are drawn for: as before, for as long as that shows the whole view. */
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
            onPick.accept(basemap.mercator.unproject(view.at(x, y)));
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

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
 * -map-frontier}, {@code -map-ink} and {@code -map-accent}.
 */
public final class MapView extends Region {
    private static final StyleablePropertyFactory<MapView> STYLES =
            new StyleablePropertyFactory<>(Region.getClassCssMetaData());
    private static final double KEY_PAN_PIXELS = 80;
    private static final double SCROLL_PIXELS_PER_DOUBLING = 80;
    private static final double MARGIN = 8;

    /** What is drawn beyond each edge during a pan, so that most of its frames only slide the drawing. */
    private static final double SPARE_PIXELS = 192;

    private final StyleableProperty<Color> water = ink("water", map -> map.water);
    private final StyleableProperty<Color> land = ink("land", map -> map.land);
    private final StyleableProperty<Color> frontier = ink("frontier", map -> map.frontier);
    private final StyleableProperty<Color> text = ink("ink", map -> map.text);
    private final StyleableProperty<Color> accent = ink("accent", map -> map.accent);
    private final Canvas basemap = new Canvas();
    private final Canvas streets = new Canvas();
    private final Mosaic mosaic = new Mosaic();
    private final Canvas scenery = new Canvas();
    private final Label credit = new Label();
    private final ReadOnlyDoubleWrapper pixelsPerDegree = new ReadOnlyDoubleWrapper();
    private final ReadOnlyObjectWrapper<Optional<Tile>> hovered = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final MapKey key = new MapKey();
    private HeatScale scale;
    private Overlay overlay = Overlay.NONE;
    private @Nullable StreetLayer streetLayer;
    private @Nullable Bounds chosen;
    private Consumer<Bounds> onPick = point -> {};
    private List<Tile> tiles = List.of();
    private List<Marker> markers = List.of();
    private @Nullable Atlas atlas;
    private @Nullable Viewport view;

    /** What is kept in view when the size changes, until the user moves the map. */
    private @Nullable Bounds wanted = Bounds.INHABITED;

    private @Nullable Point2D pointer;
    private @Nullable Painter base;
    private @Nullable Painter drawn;

    public MapView(CompletableFuture<Atlas> loading, HeatScale scale) {
        this.scale = scale;
        key.setScale(scale);
        credit.setId("map-credit");
        credit.getStyleClass().add("map-credit");
        credit.setMnemonicParsing(false);
        key.setVisible(false);
        getStyleClass().add("map-view");
        getChildren().addAll(basemap, streets, mosaic, scenery, key, credit);
        Stream.of(basemap, streets, mosaic, scenery).forEach(layer -> layer.setManaged(false));
        Rectangle frame = new Rectangle();
        frame.widthProperty().bind(widthProperty());
        frame.heightProperty().bind(heightProperty());
        setClip(frame);
        setMinSize(0, 0);
        setFocusTraversable(true);
        setAccessibleText("Map");
        listen();
        adopt(loading);
    }

    public void setTiles(List<Tile> latest) {
        tiles = latest.stream()
                .sorted(Comparator.comparing(
                        tile -> tile.bounds().west() - tile.bounds().east()))
                .toList();
        requestLayout();
    }

    public void setMarkers(List<Marker> latest) {
        markers = latest;
        requestLayout();
    }

    public void setScale(HeatScale latest) {
        scale = latest;
        key.setScale(latest);
        requestLayout();
    }

    public void setOverlay(Overlay latest) {
        overlay = latest;
        requestLayout();
    }

    /** Null turns streets off. */
    public void setStreets(@Nullable StreetTiles source) {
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
        wanted = bounds;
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
    public ReadOnlyObjectProperty<Optional<Tile>> hoveredProperty() {
        return hovered.getReadOnlyProperty();
    }

    @Override
    public List<CssMetaData<? extends Styleable, ?>> getCssMetaData() {
        return STYLES.getCssMetaData();
    }

    /** Drawing happens here, so that however many things change between two frames, it happens once. */
    @Override
    protected void layoutChildren() {
        if (atlas == null || getWidth() < 1 || getHeight() < 1) {
            return;
        }
        view = wanted != null
                ? Viewport.fitting(atlas.mercator.project(wanted), getWidth(), getHeight())
                : requireNonNull(view).resized(getWidth(), getHeight());
        pixelsPerDegree.set(view.pixelsPerDegree());
        Painter.Inks inks = new Painter.Inks(
                water.getValue(), land.getValue(), frontier.getValue(), text.getValue(), accent.getValue());
        Viewport sheet = sheetFor(view);
        Painter wide = new Painter(basemap.getGraphicsContext2D(), atlas, sheet, inks);
        if (!wide.equals(base)) {
            base = wide;
            resize(basemap, sheet);
            wide.basemap();
        }
        if (drawn == null || !drawn.view().equals(view)) {
            resize(streets, view);
            resize(scenery, view);
            key.setGroundMetersPerPixel(view.metersPerPixel() * atlas.mercator.groundPerMeter(view.y()));
        }
        drawn = new Painter(scenery.getGraphicsContext2D(), atlas, view, inks);
        hovered.set(underPointer());
        Scenery now =
                new Scenery(tiles, scale, overlay, markers, hovered.get().orElse(null), chosen, streetLayer != null);
        mosaic.draw(now, atlas.mercator, sheet, density());
        for (Node layer : List.of(basemap, mosaic)) {
            layer.relocate(
                    Math.rint(view.pixelX(sheet.envelope().getMinX())),
                    Math.rint(view.pixelY(sheet.envelope().getMaxY())));
        }
        drawn.scenery(now);
        drawStreets(view);
        key.setVisible(true);
        key.autosize();
        key.relocate(MARGIN, getHeight() - key.getHeight() - MARGIN);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Whoever loads the atlas reports its failure.
    private void adopt(CompletableFuture<Atlas> loading) {
        loading.thenAcceptAsync(
                loaded -> {
                    atlas = loaded;
                    requestLayout();
                },
                Platform::runLater);
    }

    /** What the basemap and the mosaic are drawn for: as before, for as long as that shows the whole view. */
    private Viewport sheetFor(Viewport now) {
        if (base == null || base.view().metersPerPixel() != now.metersPerPixel()) {
            return now;
        }
        return base.view().holds(now) ? base.view() : now.widened(SPARE_PIXELS);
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
        streets.setVisible(streetLayer != null);
        credit.setVisible(streetLayer != null);
        if (streetLayer != null) {
            streetLayer.draw(streets.getGraphicsContext2D(), now);
            credit.setText(streetLayer.note());
            credit.autosize();
            credit.relocate(getWidth() - credit.getWidth(), getHeight() - credit.getHeight());
        }
    }

    private void pick(double x, double y) {
        if (atlas != null && view != null) {
            onPick.accept(atlas.mercator.unproject(view.at(x, y)));
        }
    }

    private Optional<Tile> underPointer() {
        return drawn == null || pointer == null ? Optional.empty() : drawn.topmost(tiles, pointer);
    }

    private void listen() {
        setOnMouseMoved(event -> point(new Point2D(event.getX(), event.getY())));
        setOnMouseExited(event -> point(null));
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
        setOnKeyPressed(this::pressed);
    }

    private void pressed(KeyEvent event) {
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

    private void point(@Nullable Point2D at) {
        pointer = at;
        if (!underPointer().equals(hovered.get())) {
            requestLayout();
        }
    }

    private void move(UnaryOperator<Viewport> how) {
        if (view != null) {
            view = how.apply(view);
            wanted = null;
            requestLayout();
        }
    }

    private StyleableProperty<Color> ink(String name, Function<MapView, StyleableProperty<Color>> property) {
        return new SimpleStyleableObjectProperty<>(
                STYLES.createColorCssMetaData("-map-" + name, property, Color.GRAY), this, name, Color.GRAY) {
            @Override
            protected void invalidated() {
                requestLayout();
            }
        };
    }
}

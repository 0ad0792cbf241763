package dev.muster.maps;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import javafx.animation.AnimationTimer;
import javafx.application.Platform;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyDoubleProperty;
import javafx.beans.property.ReadOnlyDoubleWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.css.CssMetaData;
import javafx.css.Styleable;
import javafx.geometry.Point2D;
import javafx.geometry.Rectangle2D;
import javafx.scene.layout.Region;
import javafx.scene.shape.Rectangle;
import org.jspecify.annotations.Nullable;

/**
 * An interactive map. Drag or press the arrow keys to pan; scroll, double-click or press + and − to zoom. It is drawn at
 * most once a frame, however many things have changed. Its colours come from CSS properties such as {@code -map-water},
 * which {@code MapColors} lists.
 */
public final class MapView extends Region {
    private static final double MARGIN = 8;

    final CssColors cssColors = new CssColors(this::useColors);
    private final ReadOnlyDoubleWrapper pixelsPerDegree = new ReadOnlyDoubleWrapper();
    private final ReadOnlyObjectWrapper<Bounds> viewBounds = new ReadOnlyObjectWrapper<>(Bounds.INHABITED);
    private final ReadOnlyObjectWrapper<Optional<HeatShape>> hovered = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final ReadOnlyBooleanWrapper settled = new ReadOnlyBooleanWrapper();
    private final Camera camera = new Camera();
    private final MapLegend legend = new MapLegend();
    private final MapCredit credit = new MapCredit();
    private final AnimationTimer frames = new AnimationTimer() {
        @Override
        public void handle(long now) {
            if (stale) {
                draw();
            } else {
                stop();
            }
        }
    };

    private MapColors colors = new MapColors(Map.of());
    private HeatScale scale;
    private List<HeatShape> shapes = List.of();
    private HeatCells heat;
    private boolean smooth;
    private Overlay overlay = Overlay.NONE;
    private List<MapZone> zones = List.of();
    private List<MapOutline> outlines = List.of();
    private List<MapMarker> markers = List.of();
    private List<Rectangle2D> covered = List.of();
    private List<Rectangle2D> ownControls = List.of();
    private @Nullable StreetLayer streets;
    private @Nullable Bounds chosen;
    private @Nullable Point2D pointer;
    private @Nullable MapRenderer renderer;
    private Consumer<Bounds> onPick = point -> {};
    private boolean stale;

    public MapView(CompletableFuture<Basemap> loading, HeatScale scale) {
        this.scale = scale;
        heat = new HeatCells(shapes, scale);
        legend.setScale(scale);
        legend.setVisible(false);
        getStyleClass().add("map-view");
        getChildren().addAll(legend, credit);
        Rectangle frame = new Rectangle();
        frame.widthProperty().bind(widthProperty());
        frame.heightProperty().bind(heightProperty());
        setClip(frame);
        setMinSize(0, 0);
        setPickOnBounds(true);
        setFocusTraversable(true);
        setAccessibleText("Map");
        sceneProperty().addListener(changed -> redraw());
        MapInput.install(this);
        useWhenLoaded(loading);
    }

    public void setShapes(List<HeatShape> latest) {
        if (differs(shapes, latest)) {
            shapes = List.copyOf(latest);
            heat = new HeatCells(shapes, scale);
        }
    }

    public void setScale(HeatScale latest) {
        if (differs(scale, latest)) {
            scale = latest;
            heat = new HeatCells(shapes, scale);
            legend.setScale(latest);
        }
    }

    /** Sets whether the heat is drawn as a smooth surface, rather than as cells. */
    public void setSmooth(boolean latest) {
        smooth = replace(smooth, latest);
    }

    /** A marker that would touch an earlier one is moved aside, with a line to its true place. */
    public void setMarkers(List<MapMarker> latest) {
        markers = replace(markers, List.copyOf(latest));
    }

    /** Where badges would touch, those of the earlier outlines are shown. */
    public void setOutlines(List<MapOutline> latest) {
        outlines = replace(outlines, List.copyOf(latest));
    }

    /** Where labels would touch, those of the earlier zones are shown. */
    public void setZones(List<MapZone> latest) {
        zones = replace(zones, List.copyOf(latest));
    }

    public void setOverlay(Overlay latest) {
        overlay = replace(overlay, latest);
    }

    /** Sets the parts of the map, in pixels, that controls float over. No label is put there. */
    public void setCovered(List<Rectangle2D> latest) {
        covered = replace(covered, List.copyOf(latest));
    }

    /** Sets where street tiles come from. Null turns them off. */
    public void setStreets(@Nullable TileSource source) {
        streets = source == null ? null : new StreetLayer(source, this::redraw);
        redraw();
    }

    /** Outlines a box. Null removes the outline. */
    public void setChosen(@Nullable Bounds box) {
        if (differs(chosen, box)) {
            chosen = box;
        }
    }

    /** Sets a line of text under the legend's colours. An empty one is not shown. */
    public void setLegendNote(String note) {
        legend.setNote(note);
    }

    /** Sets the listener for a click, or for Enter, which picks the view's centre. The point is a box of no size. */
    public void setOnPick(Consumer<Bounds> listener) {
        onPick = listener;
    }

    public void show(Bounds bounds) {
        camera.show(bounds);
        redraw();
    }

    /** Moves to a box in an animated flight, which any move by the user ends. */
    public void flyTo(Bounds bounds) {
        camera.flyTo(bounds);
        redraw();
    }

    /** Moves the map as if it were dragged by this many pixels. */
    public void pan(double right, double down) {
        camera.move(now -> now.panned(right, down));
        redraw();
    }

    public void zoom(double factor) {
        zoom(factor, getWidth() / 2, getHeight() / 2);
    }

    /** The area in view. Until the map has been drawn, it is {@link Bounds#INHABITED}. */
    public ReadOnlyObjectProperty<Bounds> viewBoundsProperty() {
        return viewBounds.getReadOnlyProperty();
    }

    /** The zoom, in pixels per degree of longitude. It is 0 until the map has been drawn. */
    public ReadOnlyDoubleProperty pixelsPerDegreeProperty() {
        return pixelsPerDegree.getReadOnlyProperty();
    }

    /** The smallest heat shape under the pointer. */
    public ReadOnlyObjectProperty<Optional<HeatShape>> hoveredProperty() {
        return hovered.getReadOnlyProperty();
    }

    /** Whether the picture is final: the view is still, and its basemap, heat and labels are all drawn. */
    public ReadOnlyBooleanProperty settledProperty() {
        return settled.getReadOnlyProperty();
    }

    @Override
    public List<CssMetaData<? extends Styleable, ?>> getCssMetaData() {
        return CssColors.metaData();
    }

    @Override
    protected void layoutChildren() {
        if (camera.view()
                .filter(view -> view.width() == getWidth() && view.height() == getHeight())
                .isEmpty()) {
            draw();
        }
        camera.view().ifPresent(view -> credit.show(view, streets));
        legend.autosize();
        legend.relocate(MARGIN, getHeight() - legend.getHeight() - Math.max(MARGIN, credit.getHeight() + MARGIN / 2));
        ownControls = replace(ownControls, List.of(area(legend), area(credit)));
    }

    void zoom(double factor, double x, double y) {
        camera.move(now -> now.zoomed(factor, x, y));
        redraw();
    }

    void pick(double x, double y) {
        camera.view().ifPresent(view -> onPick.accept(Mercator.unproject(view.at(x, y))));
    }

    void movePointer(@Nullable Point2D at) {
        pointer = at;
        if (!underPointer().map(HeatCells.Cell::shape).equals(hovered.get())) {
            redraw();
        }
    }

    private void redraw() {
        stale = true;
        settled.set(false);
        frames.start();
    }

    private void draw() {
        stale = false;
        if (renderer == null || getScene() == null || colors.values().isEmpty() || getWidth() < 1 || getHeight() < 1) {
            return;
        }
        Viewport view = camera.advance(getWidth(), getHeight(), System.nanoTime());
        // Listeners may answer with the shapes for this view, in time for this frame.
        viewBounds.set(Mercator.unproject(view.envelope()));
        pixelsPerDegree.set(view.pixelsPerDegree());
        Optional<HeatCells.Cell> under = underPointer();
        hovered.set(under.map(HeatCells.Cell::shape));
        List<Rectangle2D> hidden = new ArrayList<>(covered);
        hidden.addAll(ownControls);
        boolean complete = renderer.draw(
                new MapContent(
                        colors, heat, smooth, overlay, zones, outlines, markers, under.orElse(null), chosen, streets),
                view,
                camera.isZooming(),
                getScene().getWindow() == null ? 1 : getScene().getWindow().getRenderScaleX(),
                hidden);
        legend.setGroundMetersPerPixel(view.metersPerPixel() * Mercator.groundPerMeter(view.y()));
        legend.setVisible(true);
        if (!credit.getText().equals(Credits.forView(view, streets))) {
            requestLayout();
        }
        if (camera.isZooming()) {
            redraw();
        }
        settled.set(complete && !stale);
    }

    private Optional<HeatCells.Cell> underPointer() {
        Point2D at = pointer;
        return at == null ? Optional.empty() : camera.view().flatMap(view -> heat.at(view, at.getX(), at.getY()));
    }

    /** Returns whether a value has changed, and if so has the map drawn again. */
    private boolean differs(@Nullable Object before, @Nullable Object latest) {
        boolean changed = !Objects.equals(before, latest);
        if (changed) {
            redraw();
        }
        return changed;
    }

    private <T> T replace(T before, T latest) {
        return differs(before, latest) ? latest : before;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Whoever loads the basemap reports its failure.
    private void useWhenLoaded(CompletableFuture<Basemap> loading) {
        loading.thenAcceptAsync(
                basemap -> {
                    renderer = new MapRenderer(basemap, this::redraw);
                    getChildren().add(0, renderer);
                    redraw();
                },
                Platform::runLater);
    }

    private void useColors(MapColors latest) {
        colors = replace(colors, latest);
        legend.setColors(latest);
    }

    private static Rectangle2D area(Region control) {
        return new Rectangle2D(control.getLayoutX(), control.getLayoutY(), control.getWidth(), control.getHeight());
    }
}

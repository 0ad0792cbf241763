package dev.muster.maps;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;

/**
 * Lists the names that a view could show, in the order in which they get room: the overlay's, then those of the places
 * where the heat is, then other places by size, and then streets. It runs on a background thread.
 */
final class LabelChooser {
    private static final int HOTTEST_NAMED = 40;
    private static final int MAX_PLACES = 250;
    private static final int MAX_OVERLAY_NAMES = 100;

    /** A cell is named after the largest place in its focus, or within this distance of its centre. */
    private static final double NAMING_REACH_PIXELS = 14;

    private static final double MAX_NAMING_REACH_METERS = 25_000;

    /** A cell smaller than this has only one name, or a reader could take another for the crowd's. */
    private static final double ONE_NAME_PIXELS = 72;

    private static final double SUBURB_PIXELS = 40;
    private static final double MAX_SUBURB_KILOMETERS = 60;
    private static final double AREA_NAMES_FROM_ZOOM = 10.5;

    /** @param placeNames false if street tiles lie beneath, since they have names of their own */
    record Input(HeatCells heat, Overlay overlay, boolean placeNames) {}

    private final Basemap basemap;
    private final Viewport view;
    private final double zoom;

    LabelChooser(Basemap basemap, Viewport view) {
        this.basemap = basemap;
        this.view = view;
        zoom = Tile.zoomOf(view.metersPerPixel());
    }

    List<MapLabel> choose(Input input) {
        List<MapLabel> labels = new ArrayList<>();
        input.overlay.features().stream()
                .filter(feature -> !feature.name().isEmpty())
                .filter(feature -> view.envelope()
                        .contains(feature.projected().getEnvelopeInternal().centre()))
                .limit(MAX_OVERLAY_NAMES)
                .forEach(feature -> {
                    Coordinate at = feature.projected().getEnvelopeInternal().centre();
                    labels.add(new MapLabel(feature.name(), MapLabel.Style.VENUE, at.x, at.y, 0, true));
                });
        if (input.placeNames) {
            addPlaces(input.heat, labels);
            labels.addAll(StreetNames.in(basemap, view));
        }
        return labels;
    }

    private void addPlaces(HeatCells heat, List<MapLabel> labels) {
        Map<Place, HeatCells.Cell> ofHeat = new LinkedHashMap<>();
        List<Bounds> named = new ArrayList<>();
        for (HeatCells.Cell cell : hottest(heat)) {
            Envelope reach = Mercator.project(cell.shape().focus());
            Envelope near = new Envelope(reach.centre());
            near.expandBy(Math.min(MAX_NAMING_REACH_METERS, NAMING_REACH_PIXELS * view.metersPerPixel()));
            reach.expandToInclude(near);
            boolean small = cell.box().getWidth() < ONE_NAME_PIXELS * view.metersPerPixel();
            basemap.gazetteer()
                    .within(Mercator.unproject(reach))
                    .filter(this::mayNameHeat)
                    .max(Comparator.comparingDouble(this::importance))
                    .ifPresent(place -> {
                        ofHeat.putIfAbsent(place, cell);
                        if (small && zoom < AREA_NAMES_FROM_ZOOM) {
                            named.add(cell.shape().bounds());
                        }
                    });
        }
        ofHeat.keySet().stream()
                .filter(place -> ofHeat.keySet().stream().noneMatch(other -> isSuburb(place, other)))
                .forEach(place -> labels.add(label(place, requireNonNull(ofHeat.get(place)))));
        Set<String> names = new HashSet<>();
        basemap
                .gazetteer()
                .largestIn(Mercator.unproject(view.envelope()), zoom < 9 ? MAX_PLACES : Integer.MAX_VALUE)
                .stream()
                .filter(place -> isShown(place) && !ofHeat.containsKey(place))
                .filter(place -> named.stream().noneMatch(box -> box.contains(place.latitude(), place.longitude())))
                .sorted(Comparator.comparingDouble(this::importance).reversed())
                .filter(place -> names.add(place.name()))
                .limit(MAX_PLACES)
                .forEach(place -> labels.add(label(place, null)));
    }

    /** Cells of about the same colour are kept in a fixed order, so that their names do not trade places as counts vary. */
    private List<HeatCells.Cell> hottest(HeatCells heat) {
        Envelope area = view.envelope();
        return heat.all().stream()
                .filter(cell -> cell.box().intersects(area))
                .sorted(Comparator.comparingDouble(cell -> -cell.shape().value()))
                .limit(HOTTEST_NAMED)
                .sorted(Comparator.<HeatCells.Cell>comparingLong(
                                cell -> -Math.round(Math.log(cell.shape().value() + 1)))
                        .thenComparing(cell -> cell.shape().name()))
                .toList();
    }

    /** Whether a place is so near a far larger one, at this zoom, that the heat at both is one crowd. */
    private boolean isSuburb(Place place, Place of) {
        double kilometersPerPixel = view.metersPerPixel() * Mercator.groundPerMeter(Mercator.y(of.latitude())) / 1_000;
        return zoom < AREA_NAMES_FROM_ZOOM
                && importance(of) > 4 * importance(place)
                && place.kilometersTo(of.latitude(), of.longitude())
                        < Math.min(MAX_SUBURB_KILOMETERS, SUBURB_PIXELS * kilometersPerPixel);
    }

    private boolean mayNameHeat(Place place) {
        return switch (place.kind()) {
            case CAPITAL, TOWN -> true;
            case DISTRICT -> zoom >= 13.5;
            case STADIUM, STATION, LANDMARK -> zoom >= AREA_NAMES_FROM_ZOOM;
            case SQUARE -> false;
        };
    }

    private boolean isShown(Place place) {
        return switch (place.kind()) {
            case CAPITAL -> place.population() * 4.0 >= smallestShown();
            case TOWN -> place.population() >= smallestShown() || zoom >= 11.5;
            case DISTRICT -> zoom >= 12.2;
            case STADIUM, LANDMARK -> zoom >= 11.5;
            case STATION -> zoom >= 12.8;
            case SQUARE -> false;
        };
    }

    /** Returns the population from which a town is named: 4 million with the world in view, and less at each zoom. */
    private double smallestShown() {
        return 4_000_000 / Math.pow(2.1, zoom - 2);
    }

    /** Returns a place's population, or what it counts as. */
    private double importance(Place place) {
        return switch (place.kind()) {
            case CAPITAL -> 3.0 * place.population();
            case TOWN -> Math.max(5_000, place.population());
            case DISTRICT -> place.population() / 20.0;
            case STADIUM -> 150_000;
            case STATION, LANDMARK -> 30_000;
            case SQUARE -> 0;
        };
    }

    private MapLabel label(Place place, HeatCells.@Nullable Cell heat) {
        MapLabel.Style style;
        if (heat != null && heat.isDot(view, 1)) {
            style = MapLabel.Style.HEAT_DOT;
        } else if (place.kind().isVenue()) {
            style = MapLabel.Style.VENUE;
        } else if (zoom < AREA_NAMES_FROM_ZOOM) {
            style = place.population() >= 10 * smallestShown() ? MapLabel.Style.MAJOR_POINT : MapLabel.Style.POINT;
        } else if (place.kind() == Place.Kind.DISTRICT) {
            style = MapLabel.Style.DISTRICT;
        } else {
            style = place.population() >= 300_000 ? MapLabel.Style.CITY : MapLabel.Style.TOWN;
        }
        return new MapLabel(
                place.name(), style, Mercator.x(place.longitude()), Mercator.y(place.latitude()), 0, heat != null);
    }
}

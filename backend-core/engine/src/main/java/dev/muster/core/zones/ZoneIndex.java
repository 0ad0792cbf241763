package dev.muster.core.zones;

import static java.util.Objects.requireNonNull;

import dev.muster.core.geo.Box;
import dev.muster.core.model.Position;
import dev.muster.core.model.ZoneName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.index.quadtree.Quadtree;

/** Every zone that one process knows, by name and by place. It is a quadtree, which needs no rebuilding when one changes. Thread-safe. */
public final class ZoneIndex {
    private final NavigableMap<ZoneName, Zone> byName = new TreeMap<>();
    private final Quadtree byPlace = new Quadtree();
    private long points;

    public synchronized Optional<Zone> get(ZoneName name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** In order. */
    public synchronized List<ZoneName> names() {
        return List.copyOf(byName.keySet());
    }

    public synchronized int size() {
        return byName.size();
    }

    synchronized long points() {
        return points;
    }

    /** By name. */
    public synchronized List<Zone> touching(Box box) {
        Envelope area = new Envelope(box.west(), box.east(), box.south(), box.north());
        return partsNear(area).stream()
                .filter(part -> part.touches(area))
                .map(part -> part.zone)
                .distinct()
                .sorted()
                .map(name -> requireNonNull(byName.get(name)))
                .toList();
    }

    /** By the shapes alone, with no margin. */
    public synchronized List<ZoneName> containing(Position position) {
        return partsAt(position).stream()
                .filter(part -> part.contains(position))
                .map(part -> part.zone)
                .distinct()
                .toList();
    }

    /**
     * The zones that a rider is in after a move, in order. They have entered one when they are more than {@code margin} metres
     * inside it, and left it when they are more than that outside. So a position that jitters across an edge changes nothing.
     *
     * @param before those that they were in. One that is not in this index stays
     * @param accuracy of the position, or 0. One that is worse than the margin takes its place, however small the zone
     */
    public synchronized List<ZoneName> after(List<ZoneName> before, Position position, double margin, double accuracy) {
        if (byName.isEmpty()) {
            return before;
        }
        Set<ZoneName> now = new TreeSet<>();
        for (ZoneName name : before) {
            Zone zone = byName.get(name);
            if (zone == null
                    || zone.parts().stream().anyMatch(part -> part.isWithin(Math.max(margin, accuracy), position))) {
                now.add(name);
            }
        }
        Map<ZoneName, Double> needed = new HashMap<>();
        for (ZonePart part : partsAt(position)) {
            if (!now.contains(part.zone) && part.contains(position)) {
                needed.merge(part.zone, accuracy > margin ? accuracy : Math.min(margin, part.widestMargin), Math::max);
            }
        }
        needed.forEach((name, meters) -> {
            if (meters == 0 || requireNonNull(byName.get(name)).surrounds(position, meters)) {
                now.add(name);
            }
        });
        return List.copyOf(now);
    }

    public synchronized void put(Zone zone) {
        remove(zone.name());
        byName.put(zone.name(), zone);
        zone.parts().forEach(part -> byPlace.insert(part.envelope, part));
        points += zone.points();
    }

    synchronized void remove(ZoneName name) {
        Zone zone = byName.remove(name);
        if (zone != null) {
            zone.parts().forEach(part -> byPlace.remove(part.envelope, part));
            points -= zone.points();
        }
    }

    private List<ZonePart> partsAt(Position position) {
        return partsNear(new Envelope(new Coordinate(position.longitude(), position.latitude())));
    }

    private List<ZonePart> partsNear(Envelope area) {
        List<ZonePart> near = new ArrayList<>();
        byPlace.query(area, item -> {
            if (item instanceof ZonePart part && part.envelope.intersects(area)) {
                near.add(part);
            }
        });
        return near;
    }
}

package dev.muster.core.nearby;

import dev.muster.core.geo.Distance;
import dev.muster.core.geo.Grid;
import dev.muster.core.model.Position;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import java.util.Comparator;
import java.util.Optional;

/** A friend on a viewer's list. For a coarse friend, the position and the distance are those of their cell's centre. */
@SchemaName(value = "NearbyFriend", alias = "Near")
public record VisibleFriend(UserId user, double latitude, double longitude, long meters, Precision precision) {
    static final Comparator<VisibleFriend> NEAREST_FIRST =
            Comparator.comparingLong(VisibleFriend::meters).thenComparing(VisibleFriend::user);

    /** How a friend who shares their position appears to a viewer, if at all. */
    public static Optional<VisibleFriend> of(
            UserId friend, Position at, Precision precision, Position viewer, double radiusMeters) {
        if (precision == Precision.NONE) {
            return Optional.empty();
        }
        Position shown = precision == Precision.EXACT ? at : Grid.COARSE.centre(at);
        double meters = Distance.meters(viewer, shown);
        return meters > radiusMeters
                ? Optional.empty()
                : Optional.of(
                        new VisibleFriend(friend, shown.latitude(), shown.longitude(), Math.round(meters), precision));
    }

    /** Leaves out the coordinates, so that no log line can carry them by accident. */
    @Override
    public String toString() {
        return user + " at " + meters + " m (" + precision.word() + ")";
    }
}

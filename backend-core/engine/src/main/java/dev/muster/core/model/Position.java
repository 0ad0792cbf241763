package dev.muster.core.model;

/** A point on the Earth, in WGS 84 degrees. */
@SchemaName("Position")
public record Position(double latitude, double longitude) {
    public Position {
        if (!(Math.abs(latitude) <= 90)) {
            throw Refusal.badInput("latitude must be between -90 and 90.");
        }
        if (!(Math.abs(longitude) <= 180)) {
            throw Refusal.badInput("longitude must be between -180 and 180.");
        }
    }

    /** Leaves out the coordinates, so that no log line can carry them by accident. */
    @Override
    public String toString() {
        return "Position[hidden]";
    }
}

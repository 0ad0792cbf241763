package dev.muster.core.api;

import dev.muster.core.model.DropReason;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.riders.PhoneReport;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The values of one report as text, once a protocol has found them. A value that was not sent is empty.
 *
 * @param valid false if the app says that its receiver had no fix
 */
record RawReport(
        String createdAt,
        boolean heartbeat,
        String fixAt,
        String latitude,
        String longitude,
        String accuracy,
        boolean valid) {

    /**
     * A value that cannot be read is left out, because the report is still a sign of life. The exception is a time that
     * nothing else replaces: the report may have waited in the phone's queue for days, so its arrival cannot date it.
     */
    Parsed parse() {
        Instant created = ReportTimes.parse(createdAt);
        Instant fixed = ReportTimes.parse(fixAt);
        if (fixed == null && !fixAt.isEmpty() && created == null && !heartbeat) {
            return new Parsed.Dropped(DropReason.BAD_TIME);
        }
        Position position = position();
        // A receiver with no fix gives 0, 0.
        boolean origin = position != null && position.latitude() == 0 && position.longitude() == 0;
        return new Parsed.Report(new PhoneReport(created, heartbeat, fixed, position, metres(), valid && !origin));
    }

    private @Nullable Position position() {
        try {
            return new Position(decimal(latitude), decimal(longitude));
        } catch (Refusal e) {
            return null;
        }
    }

    /** For an accuracy that it does not know, Android gives 0 and iOS gives -1. */
    private @Nullable Double metres() {
        try {
            double metres = decimal(accuracy);
            return metres > 0 ? metres : null;
        } catch (Refusal e) {
            return null;
        }
    }

    /** A number that was formatted in the phone's locale may have a decimal comma. */
    private static double decimal(String text) {
        return ApiRequest.decimal(text.replace(',', '.'), "A value");
    }

    /** Leaves out the coordinates. */
    @Override
    public String toString() {
        return "RawReport[hidden]";
    }
}

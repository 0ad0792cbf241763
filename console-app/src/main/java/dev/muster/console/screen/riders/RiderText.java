package dev.muster.console.screen.riders;

import dev.muster.console.data.Feed;
import dev.muster.console.text.Formats;
import dev.muster.core.model.RiderStatus;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The words for riders that the lists and a rider's page share. */
final class RiderText {
    /** The tooltips of headings and details. */
    static final Map<String, String> TERMS = Map.of(
            "Status", "A free rider can be offered by dispatch. A busy one is online and earning, but is not offered.",
            "Tags", "Words that your backend gives a rider, such as van. Dispatch can search by them.",
            "Last ping", "The time since the rider's last sign of life, which need not have brought a position.",
            "Position age", "The time since the position was measured. It can be much longer than since the last ping.",
            "Accuracy", "How far off the position may be, as the phone reported it. A dash means that it did not say.",
            "Lapses in", "The time until the rider goes offline, unless another ping comes.",
            "Period",
                    "A shift is an unbroken stretch of active time. A gap is the time between two shifts, and earns nothing.",
            "Arrived", "When Muster received the report.",
            "Dated", "The report's own time, by the phone's clock.");

    private RiderText() {}

    /** A node of the first release gives no status. */
    static String status(@Nullable RiderStatus status) {
        return status == RiderStatus.ONLINE ? "Free" : Formats.label(status);
    }

    static String tags(@Nullable List<String> tags) {
        return tags == null ? Formats.UNKNOWN : String.join(", ", tags);
    }

    static String accuracy(@Nullable Double meters) {
        return meters == null ? Formats.UNKNOWN : "±" + Formats.count(Math.ceil(meters)) + " m";
    }

    static String activeTime(long seconds) {
        return String.format(Locale.ROOT, "%d h %02d min %02d s", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }

    /** Returns why a feed has no value. */
    static String whyUnread(Feed<?> feed) {
        return feed.state().get().problem().orElse("Reading…");
    }
}

package dev.muster.core.api;

import dev.muster.core.model.DropReason;
import dev.muster.core.riders.PhoneReport;

/** The outcome of reading one message from a phone app. */
sealed interface Parsed {
    record Report(PhoneReport report) implements Parsed {}

    record Dropped(DropReason reason) implements Parsed {}
}

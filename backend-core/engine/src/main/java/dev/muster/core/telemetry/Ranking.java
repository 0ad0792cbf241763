package dev.muster.core.telemetry;

import dev.muster.core.model.WireEnum;

/** What users are ranked by in a top list. */
public enum Ranking implements WireEnum {
    /** Times that they came back within a minute of going offline without a goodbye. */
    FLAPS,
    /** Frames and HTTP requests that they sent, other than plain heartbeats that were accepted. */
    TRAFFIC,
    /** Hellos, frames and HTTP requests of theirs that were refused. */
    REFUSALS,
    /** Connections that watch them now. */
    WATCHERS
}

package dev.muster.core.drills;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The drills of a deployment that this process started. Its methods may be called from any thread, and never block. */
public interface Drills {
    /** The geohash of Old Trafford, where {@link Drill#MATCH_DAY} takes place. */
    String MATCH_GEOHASH = "gcw25u";

    /** Completes once it has begun, with a sentence that says what was done. It is refused while its last run goes on. */
    CompletableFuture<String> start(Drill drill);

    /** Sends the crowd of {@link Drill#MATCH_DAY} home at once, if there is one. */
    void endMatch();

    /** Returns the drill's current or last run. */
    Optional<DrillRun> latest(Drill drill);

    /** Empty for a local cluster. */
    Optional<Simulation> simulation();

    /** Returns two friends' phones, which connect to different nodes. */
    List<ManualPhone> phones();
}

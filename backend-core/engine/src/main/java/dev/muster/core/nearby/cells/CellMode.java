package dev.muster.core.nearby.cells;

import dev.muster.core.model.WireEnum;

/** Which channel carries the positions in a cell. */
public enum CellMode implements WireEnum {
    /** The cell's own, which one shard serves. */
    CELL,
    /** One for each of its 1,024 parts. That spreads the traffic over the shards, without lessening it. */
    SPLIT,
    /** One for each user, so that only nodes with a friend of theirs hear them. */
    DIRECT
}

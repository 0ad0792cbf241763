package dev.muster.core.nearby.cells;

import dev.muster.core.model.WireEnum;

/** Which channel carries the positions in a cell. */
public enum CellMode implements WireEnum {
    /** One channel for the whole cell, which one shard serves. */
    CELL,
    /**
     * One channel for each of the cell's 1,024 parts. That spreads the traffic over the shards, without reducing it.
     */
    SPLIT,
    /** One channel for each user, so that only the nodes that hold a friend of theirs get their positions. */
    DIRECT
}

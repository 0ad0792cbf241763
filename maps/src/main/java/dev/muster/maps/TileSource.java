package dev.muster.maps;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Where raster street tiles come from. It may be used from any thread. */
public abstract sealed class TileSource permits StreetTileSource, MbTilesFile, TileSource.Unavailable {
    /** Returns a source with no tiles, for which the map shows the reason in place of a credit. */
    public static TileSource unavailable(String reason) {
        return new Unavailable(reason);
    }

    /** The credit that the tiles' makers ask for. */
    public abstract String credit();

    /** Returns the zoom level to draw a view of this zoom from, or nothing if no level suits it. */
    abstract Optional<Integer> levelFor(int zoom);

    /** Gives a tile's PNG or JPEG, or nothing if the source has no such tile. It fails with the reason, for the user. */
    abstract CompletableFuture<Optional<byte[]>> fetch(Tile tile);

    static final class Unavailable extends TileSource {
        private final String reason;

        private Unavailable(String reason) {
            this.reason = reason;
        }

        @Override
        public String credit() {
            return "Street tiles are off. " + reason;
        }

        @Override
        Optional<Integer> levelFor(int zoom) {
            return Optional.empty();
        }

        @Override
        CompletableFuture<Optional<byte[]>> fetch(Tile tile) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
    }
}

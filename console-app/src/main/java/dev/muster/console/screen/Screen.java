package dev.muster.console.screen;

import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import java.util.List;
import javafx.scene.layout.Region;

/** One screen. Only the one that is showing is refreshed, and only its own feeds run. */
public interface Screen {
    Region root();

    /** Shows what the feeds have now. It must not move the selection, the scroll position or the focus. */
    void refresh();

    Status freshness();

    /** Those that it needs beyond the shared ones. */
    default List<Feed<?>> feeds() {
        return List.of();
    }

    /** Turns to the user or the node that a link named. */
    default void navigateTo(String id) {}
}

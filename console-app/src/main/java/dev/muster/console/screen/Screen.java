package dev.muster.console.screen;

import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import java.util.List;
import javafx.scene.layout.Region;

/** One screen of the console. Only the screen that is showing is refreshed, and other screens' feeds are paused. */
public interface Screen {
    Region root();

    /** Shows the feeds' latest results. It must not move the selection, the scroll position or the focus. */
    void refresh();

    Status freshness();

    /** Returns the screen's own feeds, not including the shared ones. */
    default List<Feed<?>> feeds() {
        return List.of();
    }

    /** Selects what a link pointed to, such as a user or a node. The id is empty if there was no such link. */
    default void navigateTo(String id) {}

    /** Returns what is selected, as {@link #navigateTo} takes it, for a link to this view. Empty if nothing is. */
    default String selection() {
        return "";
    }

    /** As {@link #navigateTo}, for a link that came from outside the console. It must start no work. */
    default void openLink(String id) {
        navigateTo(id);
    }

    /** Whether it shows the shared range of time, so that the field for that range belongs above it. */
    default boolean usesRange() {
        return false;
    }
}

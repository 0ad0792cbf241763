package dev.muster.console.screen;

import dev.muster.console.action.ActionRegistry;
import dev.muster.console.data.ChosenRange;
import dev.muster.console.data.ClientAccess;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.data.StreetTiles;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.Dialogs;
import dev.muster.core.model.UserId;
import dev.muster.maps.Basemap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Everything that a screen may use. A screen passes its panels and dialogs only the parts that they need. */
public record ScreenContext(
        SharedFeeds sharedFeeds,
        ActionButtons buttons,
        Dialogs dialogs,
        Navigator navigator,
        CompletableFuture<Basemap> basemap,
        StreetTiles streets,
        @Nullable ClientAccess clientAccess) {
    public ActionRegistry actions() {
        return buttons.actions();
    }

    public ChosenRange range() {
        return sharedFeeds.range();
    }

    /** Returns a chart of these figures over the shared range. */
    public HistoryPanel history(String id, FigureGroup first) {
        return new HistoryPanel(id, sharedFeeds, navigator, first);
    }

    public Status fleetStatus() {
        return Status.ofFleet(sharedFeeds);
    }

    public <T> Column<T> userColumn(double width, Function<T, UserId> user) {
        return Column.link(
                "User",
                width,
                row -> user.apply(row).value(),
                row -> navigator.go(ScreenName.USERS, user.apply(row).value()));
    }

    public <T> Column<T> nodeColumn(double width, Function<T, String> node) {
        return Column.link("Node", width, node, row -> navigator.go(ScreenName.NODES, node.apply(row)));
    }
}

package dev.muster.console.screen;

import dev.muster.console.action.Actions;
import dev.muster.console.live.Doorway;
import dev.muster.console.live.Live;
import dev.muster.console.live.Status;
import dev.muster.console.widget.Buttons;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.Sheets;
import dev.muster.core.model.UserId;
import dev.muster.maps.Atlas;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a screen is given. */
public record Context(
        Live live,
        Buttons buttons,
        Sheets sheets,
        Navigator navigator,
        CompletableFuture<Atlas> atlas,
        @Nullable Doorway doorway) {
    public Actions actions() {
        return buttons.actions();
    }

    public Status fleetFreshness() {
        return Status.ofFleet(live);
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

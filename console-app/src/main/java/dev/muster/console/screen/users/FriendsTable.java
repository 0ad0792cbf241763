package dev.muster.console.screen.users;

import dev.muster.console.action.Action;
import dev.muster.console.data.Status;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.UserQueries;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.List;
import java.util.function.Consumer;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;

/** A page of the user's friends. Selecting one shows how that friend sees the user. */
final class FriendsTable {
    private final FriendsViewModel model;
    private final DataTable<UserQueries.Friend> table;
    private final Label place = Widgets.withId("friends-page", Widgets.text("", Css.CAPTION));
    private final Button previous;
    private final Button next;

    FriendsTable(ScreenContext context, FriendsViewModel model, Consumer<UserId> seeAs) {
        this.model = model;
        table = new DataTable<>(
                "user-friends",
                "Friends",
                context.buttons(),
                UserQueries.Friend::user,
                List.of(
                        Column.text("Friend", 200, friend -> friend.user().value()),
                        Column.text("Name", 240, friend -> UserSearchBox.nameOf(friend.name())),
                        Column.status("State", 104, friend -> Status.of(friend.state())),
                        Column.link("Page", 96, friend -> "Their page", friend -> open(context, friend))));
        table.setOnOpen(friend -> open(context, friend));
        table.selected()
                .map(row -> row.map(UserQueries.Friend::user))
                .addListener((selected, before, latest) -> latest.ifPresent(seeAs));
        previous = context.buttons().iconOnly(Action.show("Previous friends", Icon.PREVIOUS, model::previous));
        next = context.buttons().iconOnly(Action.show("Next friends", Icon.NEXT, model::next));
        table.addTools(previous, next, place);
        table.setSearch("Filter", model::filter, friend -> false);
    }

    Region root() {
        return table;
    }

    void refresh() {
        table.setWhyNoMatch(
                model.hasPrevious() || model.hasNext()
                        ? "No friend on this page has that text."
                        : "No friend has that text.");
        table.show(model.friends(), model.whyNone());
        place.setText(model.place());
        previous.setDisable(!model.hasPrevious());
        next.setDisable(!model.hasNext());
        List.of(previous, next).forEach(button -> Widgets.setShown(button, model.hasPrevious() || model.hasNext()));
    }

    private static void open(ScreenContext context, UserQueries.Friend friend) {
        context.navigator().go(ScreenName.USERS, friend.user().value());
    }
}

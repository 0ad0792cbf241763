package dev.muster.console.screen.users;

import dev.muster.console.action.Action;
import dev.muster.console.action.ActionRegistry;
import dev.muster.console.data.FeedState;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.SeenBy;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/** Shows how the user appears in another user's app, and why. */
final class SeenByPanel extends VBox {
    private final UsersViewModel model;
    private final TextField viewer = Widgets.field("viewer", "A friend's id, then Enter");
    private final Label presence = Widgets.paragraph("");
    private final Label nearby = Widgets.paragraph("");

    SeenByPanel(UsersViewModel model, ActionRegistry actions) {
        super(Css.SPACING);
        this.model = model;
        Css.styled(this, Css.PANEL);
        HBox.setHgrow(viewer, Priority.ALWAYS);
        viewer.setOnAction(
                event -> actions.run(Action.show("See as", Icon.USERS, () -> model.seeAs(viewer.getText()))));
        getChildren()
                .addAll(
                        Widgets.hbox(Widgets.unshrinkable(Widgets.text("As seen by", Css.STRONG)), viewer),
                        Widgets.scrolling(Widgets.withId("seen-by", Widgets.vbox(presence, nearby))));
    }

    void refresh() {
        FeedState<SeenBy> state = model.seenBy();
        presence.setText(
                state.fresh()
                        .map(UsersViewModel::presence)
                        .or(state::problem)
                        .orElse(
                                "Name another user, or select one under Friends, to see what their app shows of this user, and why."));
        nearby.setText(state.fresh().map(UsersViewModel::nearby).orElse(""));
    }

    void seeAs(UserId friend) {
        viewer.setText(friend.value());
        model.seeAs(friend.value());
    }

    void clear() {
        viewer.clear();
    }
}

package dev.muster.console.screen.users;

import dev.muster.console.action.Action;
import dev.muster.console.action.Actions;
import dev.muster.console.live.Reading;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Parts;
import dev.muster.core.ops.SeenBy;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/** The user as the friend who is complaining sees them. */
final class SeenByPanel extends VBox {
    private final UsersViewModel model;
    private final TextField viewer = Parts.field("viewer", "A friend's id, then Enter");
    private final Label presence = Parts.paragraph("");
    private final Label nearby = Parts.paragraph("");

    SeenByPanel(UsersViewModel model, Actions actions) {
        super(Css.STEP);
        this.model = model;
        Css.styled(this, Css.PANEL);
        HBox.setHgrow(viewer, Priority.ALWAYS);
        viewer.setOnAction(
                event -> actions.run(Action.show("See as", Icon.USERS, () -> model.seeAs(viewer.getText()))));
        getChildren()
                .addAll(
                        Parts.line(Parts.whole(Parts.text("As seen by", Css.STRONG)), viewer),
                        Parts.scrolling(Parts.named("seen-by", Parts.stack(presence, nearby))));
    }

    void refresh() {
        Reading<SeenBy> reading = model.seenBy();
        presence.setText(
                reading.fresh()
                        .map(seen -> "Shows as " + seen.state()
                                + (seen.lastSeen() == null ? "" : ", last seen " + Words.dateAndTime(seen.lastSeen()))
                                + ". " + seen.presenceReason())
                        .or(reading::problem)
                        .orElse(
                                "Name another user to see what their app shows, and the one reason why this user is not on their nearby list."));
        nearby.setText(reading.fresh()
                .map(seen -> (seen.nearby() ? "Nearby. " : "Not nearby. ") + seen.nearbyReason())
                .orElse(""));
    }

    void clear() {
        viewer.clear();
    }
}

package dev.muster.console.screen.overview;

import dev.muster.console.data.ClientAccess;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.NodeView;
import dev.muster.styles.Css;
import java.util.Optional;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/** Shows the addresses of a node that the console started, with buttons to copy tokens for it. */
final class ClientAccessPanel extends VBox {
    private static final double NAME_PIXELS = 48;

    private static final String NO_NODE = "no node is taking clients";

    private final Label socket = Widgets.withId("address-socket", Widgets.text(""));
    private final Label api = Widgets.withId("address-api", Widgets.text(""));

    ClientAccessPanel(ClientAccess clientAccess, ActionButtons buttons) {
        super(Css.SPACING);
        socket.setText(clientAccess.socket().toString());
        api.setText(clientAccess.api().toString());
        Css.styled(this, Css.PANEL);
        setMinHeight(USE_PREF_SIZE);
        TextField user = Widgets.field("token-user", "User id");
        user.setText("user-1");
        user.setPrefWidth(0);
        HBox.setHgrow(user, Priority.ALWAYS);
        getChildren()
                .addAll(
                        Widgets.hbox(
                                Widgets.text("Connect a client", Css.STRONG),
                                Widgets.text("tokens are good for a day", Css.CAPTION)),
                        address("Socket", socket, buttons),
                        address("API", api, buttons),
                        Widgets.hbox(
                                name("User"),
                                user,
                                buttons.create(ActionButtons.copyAction(
                                        "Copy token",
                                        () -> clientAccess.userToken().apply(new UserId(user.getText()))))),
                        Widgets.hbox(
                                name("Service"),
                                Widgets.text("to make friendships", Css.CAPTION),
                                Widgets.spacer(),
                                buttons.create(
                                        ActionButtons.copyAction("Copy service token", clientAccess.serviceToken()))));
    }

    /** Offers this node's addresses. One that is draining or dead would refuse the client. */
    void show(Optional<NodeView> node) {
        socket.setText(node.map(NodeView::socket).orElse(NO_NODE));
        api.setText(node.map(NodeView::api).orElse(NO_NODE));
    }

    private static HBox address(String name, Label value, ActionButtons buttons) {
        return Widgets.hbox(
                name(name),
                value,
                Widgets.spacer(),
                buttons.iconOnly(ActionButtons.copyAction("Copy the address", value::getText)));
    }

    private static Label name(String text) {
        Label name = Widgets.text(text, Css.MUTED);
        name.setMinWidth(NAME_PIXELS);
        return name;
    }
}

package dev.muster.console.screen.overview;

import dev.muster.console.data.ClientAccess;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.UserId;
import dev.muster.styles.Css;
import java.net.URI;
import java.util.Locale;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/** Shows the addresses of a node that the console started, with buttons to copy tokens for it. */
final class ClientAccessPanel extends VBox {
    private static final double NAME_PIXELS = 48;

    ClientAccessPanel(ClientAccess clientAccess, ActionButtons buttons) {
        super(Css.SPACING);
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
                        address("Socket", clientAccess.socket(), buttons),
                        address("API", clientAccess.api(), buttons),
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

    private static HBox address(String name, URI address, ActionButtons buttons) {
        Label value = Widgets.withId("address-" + name.toLowerCase(Locale.ROOT), Widgets.text(address.toString()));
        return Widgets.hbox(
                name(name),
                value,
                Widgets.spacer(),
                buttons.iconOnly(ActionButtons.copyAction("Copy the address", address::toString)));
    }

    private static Label name(String text) {
        Label name = Widgets.text(text, Css.MUTED);
        name.setMinWidth(NAME_PIXELS);
        return name;
    }
}

package dev.muster.console.screen.overview;

import dev.muster.console.live.Doorway;
import dev.muster.console.widget.Buttons;
import dev.muster.console.widget.Parts;
import dev.muster.core.model.UserId;
import dev.muster.styles.Css;
import java.net.URI;
import java.util.Locale;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/** The addresses of a node that the console started, and tokens for it. */
final class DoorwayPanel extends VBox {
    private static final double NAME_PIXELS = 48;

    DoorwayPanel(Doorway doorway, Buttons buttons) {
        super(Css.STEP);
        Css.styled(this, Css.PANEL);
        setMinHeight(USE_PREF_SIZE);
        TextField user = Parts.field("token-user", "User id");
        user.setText("user-1");
        user.setPrefWidth(0);
        HBox.setHgrow(user, Priority.ALWAYS);
        getChildren()
                .addAll(
                        Parts.line(
                                Parts.text("Connect a client", Css.STRONG),
                                Parts.text("tokens are good for a day", Css.CAPTION)),
                        address("Socket", doorway.socket(), buttons),
                        address("API", doorway.api(), buttons),
                        Parts.line(
                                name("User"),
                                user,
                                buttons.of(Buttons.copy(
                                        "Copy token", () -> doorway.userToken().apply(new UserId(user.getText()))))),
                        Parts.line(
                                name("Service"),
                                Parts.text("to make friendships", Css.CAPTION),
                                Parts.gap(),
                                buttons.of(Buttons.copy("Copy service token", doorway.serviceToken()))));
    }

    private static HBox address(String name, URI address, Buttons buttons) {
        Label value = Parts.named("address-" + name.toLowerCase(Locale.ROOT), Parts.text(address.toString()));
        return Parts.line(
                name(name), value, Parts.gap(), buttons.icon(Buttons.copy("Copy the address", address::toString)));
    }

    private static Label name(String text) {
        Label name = Parts.text(text, Css.MUTED);
        name.setMinWidth(NAME_PIXELS);
        return name;
    }
}

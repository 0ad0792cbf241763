package dev.muster.console.screen.users;

import dev.muster.console.action.Action;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.UserReport;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;

/** The page's heading, which names the user, beside the actions on that user. */
final class UserTools {
    private final UsersViewModel model;
    private final UserSearchBox search;
    private final Label id = Widgets.text("", Css.HEADING);
    private final Label name = Widgets.text("", Css.MUTED);
    private final Hyperlink activeTime;
    private final HBox root;

    UserTools(
            ScreenContext context,
            UsersViewModel model,
            UserSearchBox search,
            Supplier<Optional<UserReport.Device>> selectedDevice,
            Supplier<String> summary) {
        this.model = model;
        this.search = search;
        UserDialogs dialogs = new UserDialogs(
                context.dialogs(),
                context.actions(),
                context.sharedFeeds().inspector(),
                context.sharedFeeds().loop());
        activeTime = Widgets.unshrinkable(
                Widgets.link("Active time", () -> context.navigator().go(ScreenName.RIDERS, targetName())));
        root = Widgets.hbox(Widgets.withId("user-title", Widgets.hbox(id, name, activeTime)), Widgets.spacer());
        Stream.of(
                        ActionButtons.copyAction("Copy summary", summary),
                        Action.change(
                                "Repair this user", Icon.SWEEPS, operator -> UsersViewModel.repair(operator, target())),
                        Action.prepare(
                                        "Disconnect…",
                                        Icon.DISCONNECT,
                                        () -> dialogs.disconnect(target(), selectedDevice.get()))
                                .destructive(),
                        Action.prepare("Withdraw tokens…", Icon.KEY, () -> dialogs.withdrawTokens(target().user()))
                                .destructive()
                                .operatorOnly(),
                        Action.prepare("Erase…", Icon.DELETE, () -> dialogs.erase(target().user()))
                                .destructive()
                                .operatorOnly())
                .forEach(action -> root.getChildren().add(context.buttons().create(action.on(this::targetName))));
    }

    Region root() {
        return root;
    }

    void refresh() {
        id.setText(targetName());
        name.setText(model.report()
                .map(UserReport::privacy)
                .map(UserReport.Privacy::name)
                .map(UserSearchBox::nameOf)
                .orElse(""));
        Widgets.setShown(activeTime, model.report().map(UserReport::rider).isPresent());
    }

    private String targetName() {
        return model.subject().map(UserId::value).orElse("");
    }

    /** With other text in the search box it is unclear whom the operator means, so nothing is done to either. */
    private UserReport target() {
        UserReport shown = model.requireReport();
        search.typing().ifPresent(typed -> {
            throw Refusal.badInput("This page is about " + shown.user() + ", but the search box says " + typed.strip()
                    + ". Press Enter there to look that up, or Escape to stay with " + shown.user() + ".");
        });
        return shown;
    }
}

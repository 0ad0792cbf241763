package dev.muster.console.screen.users;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.action.Action;
import dev.muster.console.live.Feed;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Screen;
import dev.muster.console.widget.Buttons;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.Facts;
import dev.muster.console.widget.Notice;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Switch;
import dev.muster.console.widget.Table;
import dev.muster.core.ops.UserReport;
import dev.muster.core.ops.UserReport.Device;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.util.List;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class UsersView implements Screen {
    private static final double ID_PIXELS = 200;
    private static final String THREADS = "Threads";

    private final UsersViewModel model;
    private final TextField id = Parts.field("user-id", "User id");
    private final Label kind = Parts.whole(Parts.named("verdict-kind", Parts.text("", Css.TAG)));
    private final Notice verdict = new Notice("verdict", kind);
    private final Facts state = Parts.named("state", new Facts());
    private final Facts privacy = Parts.named("privacy", new Facts());
    private final Table<Device> devices;
    private final Table<Trace.Line> events;
    private final ThreadsTable threads;
    private final Switch<String> lower;
    private final SeenByPanel seenBy;
    private final Label hint = Parts.text("", Css.MUTED);
    private final HBox suggestions = Parts.named("suggestions", new HBox(2 * Css.STEP));
    private final Region deviceTables;
    private final VBox invitation;
    private final VBox evidence;
    private final HBox tools;
    private final VBox root;

    public UsersView(Context context) {
        model = new UsersViewModel(context.live());
        Buttons buttons = context.buttons();
        devices = new Table<>(
                "user-devices",
                "Devices",
                buttons,
                Device::device,
                List.of(
                        Column.text("Device", 112, device -> device.device().value()),
                        Column.status("State", 104, device -> Status.of(device.state())),
                        context.nodeColumn(120, device -> requireNonNullElse(device.node(), Words.UNKNOWN)),
                        Column.status(
                                "Node is",
                                96,
                                device -> device.nodeAlive()
                                        ? new Status(Tone.GOOD, "Alive")
                                        : new Status(Tone.TROUBLE, "Gone")),
                        Column.figure("Lease left", 88, Device::leaseMs, Words::countdown)));
        events = new Table<>(
                "user-events",
                "Live trace",
                buttons,
                line -> line,
                List.of(
                        Column.text("When", 184, line -> Words.dateAndTime(line.at())),
                        Column.text("Device", 96, Trace.Line::device),
                        Column.text("What", 112, Trace.Line::what),
                        Column.status("State after", 96, line -> Status.of(line.after()))));
        seenBy = new SeenByPanel(model, context.actions());
        threads = new ThreadsTable(context);
        lower = new Switch<>(buttons, Icon.USERS, List.of("Devices", THREADS), name -> name);
        lower.chosen().addListener((chosen, before, latest) -> showLower());
        deviceTables = Parts.growing(Parts.evenColumns(devices, events));
        UserForms forms = new UserForms(context);

        Action lookUp = Action.show("Look up", Icon.SEARCH, () -> turnTo(id.getText()));
        id.setPrefWidth(ID_PIXELS);
        id.setOnAction(event -> context.actions().run(lookUp));
        tools = Parts.line(
                buttons.of(Buttons.copy("Copy summary", model::summary)),
                buttons.of(Action.change("Repair this user", Icon.SWEEPS, model::repair)),
                buttons.of(Action.prepare(
                        "Disconnect…",
                        Icon.CUT,
                        () -> forms.disconnect(model.shown(), devices.selected().get()))),
                buttons.of(Action.prepare(
                        "Withdraw tokens…",
                        Icon.KEY,
                        () -> forms.withdrawTokens(model.shown().user()))),
                buttons.of(Action.prepare(
                        "Erase…", Icon.DELETE, () -> forms.erase(model.shown().user()))));
        suggestions.setAlignment(Pos.CENTER);
        invitation = Parts.growing(Parts.panel(
                Parts.text("Paste a user's id to see why they show as they do.", Css.LEAD), hint, suggestions));
        invitation.setAlignment(Pos.CENTER);
        evidence = Parts.growing(Parts.stack(
                verdict,
                Parts.evenColumns(
                        Parts.panel("Account", "", state), Parts.panel("Privacy and sharing", "", privacy), seenBy),
                Parts.line(lower),
                deviceTables,
                threads.table()));
        root = Parts.stack(Parts.line(id, buttons.of(lookUp, Css.PRIMARY), Parts.gap(), tools), invitation, evidence);
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        Parts.show(invitation, !model.hasUser());
        Parts.show(evidence, model.hasUser());
        Parts.show(tools, model.hasUser());
        if (suggestions.getChildren().isEmpty()) {
            model.suggestions()
                    .forEach(user ->
                            suggestions.getChildren().add(Parts.link(user.value(), () -> turnTo(user.value()))));
            hint.setText(
                    suggestions.getChildren().isEmpty()
                            ? "Ids are case-sensitive."
                            : "Or try someone who has connected:");
        }
        verdict.show(model.verdict());
        kind.setText(model.kind());
        state.show(model.state());
        privacy.show(model.privacy());
        boolean read = model.report().map(UserReport::recomputed).isPresent();
        devices.show(
                model.report().map(UserReport::devices).orElse(List.of()),
                read ? "No device is connected." : "Not known.");
        events.show(model.trace(), read ? "Nothing in the last day. What happens next appears here." : "Not known.");
        seenBy.refresh();
        Parts.show(deviceTables, !showsThreads());
        Parts.show(threads.table(), showsThreads());
        threads.show(model.threads());
    }

    private boolean showsThreads() {
        return lower.chosen().get().equals(THREADS);
    }

    private void showLower() {
        model.showThreads(showsThreads() && model.hasUser());
        refresh();
    }

    @Override
    public Status freshness() {
        return model.freshness();
    }

    @Override
    public List<Feed<?>> feeds() {
        return model.feeds();
    }

    @Override
    public void turnTo(String user) {
        if (!user.isEmpty()) {
            model.lookUp(user);
            id.setText(user);
            seenBy.clear();
            showLower();
        }
        id.requestFocus();
        id.selectAll();
    }
}

package dev.muster.console.screen.users;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.action.Action;
import dev.muster.console.data.Feed;
import dev.muster.console.data.Status;
import dev.muster.console.screen.Screen;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.ActionButtons;
import dev.muster.console.widget.Callout;
import dev.muster.console.widget.Column;
import dev.muster.console.widget.DataTable;
import dev.muster.console.widget.DetailList;
import dev.muster.console.widget.SegmentedControl;
import dev.muster.console.widget.Widgets;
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

public final class UsersScreen implements Screen {
    private static final double ID_PIXELS = 200;
    private static final String THREADS = "Threads";

    private final UsersViewModel model;
    private final TextField id = Widgets.field("user-id", "User id");
    private final Label kind = Widgets.unshrinkable(Widgets.withId("verdict-kind", Widgets.text("", Css.TAG)));
    private final Callout verdict = new Callout("verdict", kind);
    private final DetailList state = Widgets.withId("state", new DetailList());
    private final DetailList privacy = Widgets.withId("privacy", new DetailList());
    private final DataTable<Device> devices;
    private final DataTable<UserTrace.TraceRow> events;
    private final ThreadsTable threads;
    private final SegmentedControl<String> tabs;
    private final SeenByPanel seenBy;
    private final Label hint = Widgets.text("", Css.MUTED);
    private final HBox suggestions = Widgets.withId("suggestions", new HBox(2 * Css.SPACING));
    private final Region deviceTables;
    private final VBox emptyState;
    private final VBox evidence;
    private final HBox tools;
    private final VBox root;

    public UsersScreen(ScreenContext context) {
        model = new UsersViewModel(context.sharedFeeds());
        ActionButtons buttons = context.buttons();
        devices = new DataTable<>(
                "user-devices",
                "Devices",
                buttons,
                Device::device,
                List.of(
                        Column.text("Device", 112, device -> device.device().value()),
                        Column.status("State", 104, device -> Status.of(device.state())),
                        context.nodeColumn(120, device -> requireNonNullElse(device.node(), Formats.UNKNOWN)),
                        Column.status(
                                "Node is",
                                96,
                                device -> device.nodeAlive() == null
                                        ? new Status(Tone.NEUTRAL, "Unknown")
                                        : device.nodeAlive()
                                                ? new Status(Tone.GOOD, "Alive")
                                                : new Status(Tone.ERROR, "Gone")),
                        Column.figure("Lease left", 88, Device::leaseMs, Formats::countdown)));
        events = new DataTable<>(
                "user-events",
                "Live trace",
                buttons,
                row -> row,
                List.of(
                        Column.text("When", 184, row -> Formats.dateAndTime(row.at())),
                        Column.text("Device", 96, UserTrace.TraceRow::device),
                        Column.text("What", 112, UserTrace.TraceRow::what),
                        Column.status("State after", 96, row -> Status.of(row.after()))));
        seenBy = new SeenByPanel(model, context.actions());
        threads = new ThreadsTable(buttons);
        tabs = new SegmentedControl<>(buttons, Icon.USERS, List.of("Devices", THREADS), name -> name);
        tabs.chosen().addListener((chosen, before, latest) -> showTab());
        deviceTables = Widgets.growing(Widgets.evenColumns(devices, events));
        UserDialogs dialogs = new UserDialogs(
                context.dialogs(),
                context.actions(),
                context.sharedFeeds().inspector(),
                context.sharedFeeds().loop());

        Action lookUp = Action.show("Look up", Icon.SEARCH, () -> navigateTo(id.getText()));
        id.setPrefWidth(ID_PIXELS);
        id.setOnAction(event -> context.actions().run(lookUp));
        tools = Widgets.hbox(
                buttons.create(ActionButtons.copyAction("Copy summary", model::summary)),
                buttons.create(Action.change("Repair this user", Icon.SWEEPS, model::repair)),
                buttons.create(Action.prepare(
                        "Disconnect…",
                        Icon.DISCONNECT,
                        () -> dialogs.disconnect(
                                model.requireReport(), devices.selected().get()))),
                buttons.create(Action.prepare(
                        "Withdraw tokens…",
                        Icon.KEY,
                        () -> dialogs.withdrawTokens(model.requireReport().user()))),
                buttons.create(Action.prepare(
                        "Erase…",
                        Icon.DELETE,
                        () -> dialogs.erase(model.requireReport().user()))));
        suggestions.setAlignment(Pos.CENTER);
        emptyState = Widgets.growing(Widgets.panel(
                Widgets.text("Paste a user's id to see why they show as they do.", Css.LEAD), hint, suggestions));
        emptyState.setAlignment(Pos.CENTER);
        evidence = Widgets.growing(Widgets.vbox(
                verdict,
                Widgets.evenColumns(
                        Widgets.panel("Account", "", state), Widgets.panel("Privacy and sharing", "", privacy), seenBy),
                Widgets.hbox(tabs),
                deviceTables,
                threads.table()));
        root = Widgets.vbox(
                Widgets.hbox(id, buttons.create(lookUp, Css.PRIMARY), Widgets.spacer(), tools), emptyState, evidence);
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        Widgets.setShown(emptyState, !model.hasUser());
        Widgets.setShown(evidence, model.hasUser());
        Widgets.setShown(tools, model.hasUser());
        if (suggestions.getChildren().isEmpty()) {
            model.suggestions()
                    .forEach(user ->
                            suggestions.getChildren().add(Widgets.link(user.value(), () -> navigateTo(user.value()))));
            hint.setText(
                    suggestions.getChildren().isEmpty()
                            ? "Ids are case-sensitive."
                            : "Or try someone who has connected:");
        }
        verdict.show(model.verdict());
        kind.setText(model.kind());
        state.show(model.account());
        privacy.show(model.privacy());
        boolean read = model.report().map(UserReport::recomputed).isPresent();
        devices.show(
                model.report().map(UserReport::devices).orElse(List.of()),
                read ? "No device is connected." : "Not known.");
        events.show(model.trace(), read ? "Nothing in the last day. What happens next appears here." : "Not known.");
        seenBy.refresh();
        Widgets.setShown(deviceTables, !showsThreads());
        Widgets.setShown(threads.table(), showsThreads());
        threads.show(model.threads());
    }

    private boolean showsThreads() {
        return tabs.chosen().get().equals(THREADS);
    }

    private void showTab() {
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
    public void navigateTo(String user) {
        if (!user.isEmpty()) {
            model.lookUp(user);
            id.setText(user);
            seenBy.clear();
            showTab();
        }
        id.requestFocus();
        id.selectAll();
    }
}

package dev.muster.console.screen.users;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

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
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import dev.muster.core.ops.UserReport;
import dev.muster.core.ops.UserReport.Device;
import dev.muster.styles.Css;
import dev.muster.styles.Icon;
import dev.muster.styles.Tone;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class UsersScreen implements Screen {
    private enum Tab implements WireEnum {
        DEVICES,
        SESSIONS,
        FRIENDS,
        THREADS,
        ROOMS
    }

    private final UsersViewModel model;
    private final SessionsViewModel sessionsModel;
    private final FriendsViewModel friendsModel;
    private final ThreadsViewModel threadsModel;
    private final UserSearchBox search;
    private final UserTools tools;
    private final Label kind = Widgets.unshrinkable(Widgets.withId("verdict-kind", Widgets.text("", Css.TAG)));
    private final Callout verdict = new Callout("verdict", kind);
    private final DetailList state = Widgets.withId("state", new DetailList());
    private final DetailList privacy = Widgets.withId("privacy", new DetailList());
    private final DataTable<Device> devices;
    private final DataTable<UserTrace.TraceRow> events;
    private final DataTable<UsersViewModel.RoomRow> rooms;
    private final SeenByPanel seenBy;
    private final SessionsPanel sessions;
    private final FriendsTable friends;
    private final ThreadsPanel threads;
    private final SegmentedControl<Tab> tabs;
    private final Label hint = Widgets.text("", Css.MUTED);
    private final HBox suggestions = Widgets.withId("suggestions", new HBox(2 * Css.SPACING));
    private final Region facts;
    private final Map<Tab, Region> pages;
    private final VBox emptyState;
    private final VBox root;

    public UsersScreen(ScreenContext context) {
        model = new UsersViewModel(context.sharedFeeds());
        sessionsModel = new SessionsViewModel(context.sharedFeeds());
        friendsModel = new FriendsViewModel(context.sharedFeeds());
        threadsModel = new ThreadsViewModel(context.sharedFeeds());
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

        rooms = new DataTable<>(
                "user-rooms",
                "Rooms",
                buttons,
                UsersViewModel.RoomRow::room,
                List.of(
                        Column.text("Room", 480, row -> row.room().value()),
                        Column.text("On devices", 320, UsersViewModel.RoomRow::devices)));

        search = new UserSearchBox(context, this::navigateTo, this::refresh);
        tools = new UserTools(context, model, search, devices.selected()::get, this::summary);
        seenBy = new SeenByPanel(model, context.actions());
        sessions = new SessionsPanel(context, sessionsModel);
        friends = new FriendsTable(context, friendsModel, seenBy::seeAs);
        threads = new ThreadsPanel(context, threadsModel);
        tabs = new SegmentedControl<>(buttons, Icon.USERS, List.of(Tab.values()), Formats::label);
        tabs.chosen().addListener((chosen, before, latest) -> refresh());
        pages = new EnumMap<>(Map.of(
                Tab.DEVICES,
                Widgets.growing(Widgets.evenColumns(devices, events)),
                Tab.SESSIONS,
                sessions.root(),
                Tab.FRIENDS,
                friends.root(),
                Tab.THREADS,
                threads.root(),
                Tab.ROOMS,
                Widgets.growing(rooms)));
        facts = Widgets.evenColumns(
                Widgets.panel("Account", "", state), Widgets.panel("Privacy and sharing", "", privacy), seenBy);
        suggestions.setAlignment(Pos.CENTER);
        emptyState = Widgets.growing(Widgets.panel(
                Widgets.text("Search for a user or a rider, to see why they show as they do.", Css.LEAD),
                hint,
                suggestions));
        emptyState.setAlignment(Pos.CENTER);
        root = Widgets.vbox(
                Widgets.hbox(search.bar(), Widgets.spacer(), tabs),
                emptyState,
                tools.root(),
                verdict,
                search.table(),
                facts);
        root.getChildren().addAll(pages.values());
    }

    @Override
    public Region root() {
        return root;
    }

    /** The matches take the place of the page while somebody types, and when what was looked up is only the start of an id or a name. */
    @Override
    public void refresh() {
        boolean hasUser = model.subject().isPresent();
        boolean typing = search.typing().isPresent();
        search.refresh(typing || model.isNeverSeen());
        boolean listing = typing || (model.isNeverSeen() && search.findsOnlyOthers());
        Tab shown = hasUser && !listing ? tabs.chosen().get() : null;
        Widgets.setShown(emptyState, !hasUser && !listing);
        Widgets.setShown(tools.root(), hasUser);
        // "Never seen" would be untrue of text that is somebody's name.
        Widgets.setShown(verdict, hasUser && !typing && !(listing && search.isSomebodysName()));
        Widgets.setShown(search.table(), listing);
        Widgets.setShown(facts, shown == Tab.DEVICES || shown == Tab.FRIENDS);
        tabs.setVisible(shown != null);
        pages.forEach((tab, page) -> Widgets.setShown(page, tab == shown));
        UserId subject = model.subject().orElse(null);
        sessionsModel.follow(shown == Tab.SESSIONS ? subject : null);
        friendsModel.follow(shown == Tab.FRIENDS ? subject : null);
        threadsModel.follow(shown == Tab.THREADS ? subject : null);
        refreshSuggestions();
        refreshReport();
        tools.refresh();
        seenBy.refresh();
        sessions.refresh();
        friends.refresh();
        threads.refresh();
    }

    private void refreshSuggestions() {
        if (suggestions.getChildren().isEmpty()) {
            model.suggestions()
                    .forEach(user ->
                            suggestions.getChildren().add(Widgets.link(user.value(), () -> navigateTo(user.value()))));
            hint.setText(
                    suggestions.getChildren().isEmpty()
                            ? "Type the start of an id, or of any word of a name."
                            : "Or try someone who has connected:");
        }
    }

    private void refreshReport() {
        verdict.show(model.verdict());
        kind.setText(model.kind());
        state.show(model.account());
        privacy.show(model.privacy());
        boolean read = model.report().map(UserReport::recomputed).isPresent();
        devices.show(
                model.report().map(UserReport::devices).orElse(List.of()),
                read ? "No device is connected." : "Not known.");
        rooms.show(model.rooms(), read ? "In no room. Apps enter one with a join frame." : "Not known.");
        events.show(model.trace(), read ? "Nothing in the last day. What happens next appears here." : "Not known.");
    }

    /** Returns the report, and every answer that has been asked for on this page. */
    private String summary() {
        return Stream.of(
                        Stream.of(model.summary()),
                        sessionsModel.answer().map(Status::text).stream(),
                        threadsModel.summary())
                .flatMap(lines -> lines)
                .collect(joining("\n"));
    }

    @Override
    public Status freshness() {
        return model.freshness();
    }

    @Override
    public List<Feed<?>> feeds() {
        return Stream.of(
                        model.feeds(),
                        sessionsModel.feeds(),
                        threadsModel.feeds(),
                        List.<Feed<?>>of(friendsModel.feed(), search.feed()))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public boolean usesRange() {
        return true;
    }

    @Override
    public String selection() {
        return model.subject().map(UserId::value).orElse("");
    }

    @Override
    public void navigateTo(String user) {
        if (!user.isEmpty()) {
            model.lookUp(user);
            search.setLookedUp(user);
            refresh();
            seenBy.clear();
            sessions.clear();
            threads.clear();
        }
        search.focus();
    }
}

package dev.muster.console;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.connect.SavedProfile;
import dev.muster.console.data.OpenDeployment;
import dev.muster.console.screen.ScreenName;
import dev.muster.core.archive.Event;
import dev.muster.core.drills.Simulation;
import dev.muster.core.local.Ports;
import dev.muster.core.model.SessionEnd;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.TimeRange;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DemoTest {
    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver();

    @Test
    void demoOpensOnTheUserThatWasAskedForAndItsThreeNodesFill() {
        console.open(console.launchers.demo(400), ScreenName.USERS, new UserId("tokyo-1"));
        await().untilAsserted(() -> assertThat(console.text("#privacy")).containsPattern("Friends [1-9]"));
        console.go(ScreenName.NODES);
        await().untilAsserted(() -> assertThat(console.rows("#nodes"))
                .hasSize(3)
                .allMatch(row -> row.matches("demo-\\d Live \\S+ \\d+ s [1-9]\\d+ .*")));
        console.go(ScreenName.RIDERS);
        console.pick("#rider-zone", "Manchester centre");
        console.awaitText("#map-labels", "Manchester centre · ");
        console.pick("#rider-zone", "Anywhere");
        console.fill("#rider-tags", "bike");
        await().untilAsserted(
                        () -> assertThat(console.rows("#riders")).isNotEmpty().allMatch(row -> row.contains("bike")));
    }

    @Test
    @Tag("heavy")
    void weekBeforeTheStartIsThereAndSaysThatItIsSimulated() {
        try (OpenDeployment demo = console.launchers.demoWithPast(100).open(Map.of())) {
            Simulation.Past past = demo.drills().simulation().orElseThrow().past();
            past.stored().join();
            Inspector inspector = demo.inspector();
            TimeRange week = new TimeRange(
                    past.until().minus(ofDays(7)).plusSeconds(600), past.until().minusSeconds(1));

            assertThat(inspector
                            .users()
                            .sessions(new UserId("manchester-1"), week.from(), week.to())
                            .join()
                            .sessions())
                    .hasSizeGreaterThan(14)
                    .allMatch(session -> session.node().startsWith("simulated-"))
                    .anyMatch(session -> session.cause() == SessionEnd.CLOSED);
            assertThat(inspector.events(week).join().events())
                    .extracting(Event::text)
                    .allMatch(text -> text.startsWith("Simulated: "))
                    .contains(
                            "Simulated: simulated-2 went silent.",
                            "Simulated: Kick-off at Old Trafford, with 60 fans.");
            assertThat(inspector.rates(week).join().points().stream().filter(sample -> sample.connections() > 0))
                    .hasSizeGreaterThan(6 * 24 * 12);
            assertThat(inspector
                            .heat()
                            .history(TimeRange.last(ofHours(30), past.until()))
                            .join()
                            .frames())
                    .anyMatch(frame -> frame.cells().getOrDefault("gcw25", 0L) >= 60);
            assertThat(inspector
                            .riders()
                            .timesheet(
                                    new UserId("manchester-rider-1"),
                                    LocalDate.ofInstant(week.from(), ZoneOffset.UTC),
                                    null)
                            .join()
                            .days())
                    .filteredOn(day -> day.seconds() > 3_600)
                    .isNotEmpty();
        }
    }

    @Test
    void ghostsStayUntilASweepRepairsThem() {
        console.open(console.launchers.demo(10), ScreenName.DRILLS, null);
        console.click("Leave ghosts");
        console.awaitText("#drill-ghosts", "Run a sweep", "120 ghosts stored as online");
        console.click("#watch-ghosts");
        console.click("#apply");
        console.go(ScreenName.DRILLS);
        console.awaitText("#drill-ghosts", "Measured from", "120 ghosts repaired, 0 left", "a friend's phone shows 0");
    }

    @Test
    void launchThatFailsSaysWhyOnTheStartScreen() {
        String address = "127.0.0.1:" + Ports.free();
        console.profiles.save(SavedProfile.direct("down", address, null), null);
        console.open(null, ScreenName.OVERVIEW, null).click("Attach");
        console.awaitText("#start-status", "Cannot reach Redis at " + address);
        console.click("Check");
        console.awaitText("#check", "Redis at " + address, "refused");
    }

    @Test
    void eachPhoneIsToldWhatTheOtherDoes() {
        console.open(console.launchers.demo(10), ScreenName.DRILLS, null);
        console.awaitText("#left-phone-friend", "Rusty Raccoon Online 4.0 km");
        console.awaitText("#left-phone-lease", "unless renewed, ends in");
        console.awaitText("#left-phone-chat", "Coming to the match?", "On my way");
        console.fill("#left-phone-draft", "<b>hi</b>");
        console.robot.type(KeyCode.ENTER);
        console.awaitText("#right-phone-chat", "<b>hi</b>");

        console.click("#right-phone-idle");
        console.awaitText("#left-phone-friend", "Away 4.0 km");
        console.robot.drag("#right-phone-marker").dropBy(60, 0);
        await().untilAsserted(
                        () -> assertThat(console.text("#left-phone-friend")).doesNotContain("km"));
        console.click("#right-phone-cut-off");
        console.awaitText("#left-phone-friend", "Last seen");
        console.awaitText("#right-phone-lease", "none, so it is offline");

        console.go(ScreenName.FANOUT);
        console.click("#show-messages");
        await().untilAsserted(() -> assertThat(console.text("#funnel")).containsPattern("Sent and stored [1-9]"));
        console.go(ScreenName.USERS);
        console.fill("#user-id", "right-phone");
        console.click("Look up");
        console.click("#show-threads");
        await().untilAsserted(() -> assertThat(console.rows("#user-threads"))
                .singleElement()
                .asString()
                .matches("d\\w+ left-phone 2 3 \\d No .* UTC"));

        console.fill("#user-id", "rusty raccoon");
        console.click("Look up");
        console.awaitText("#user-matches", "right-phone Rusty Raccoon");
        await().until(() -> console.find("#verdict").isEmpty());

        console.go(ScreenName.DRILLS);
        console.fill("#left-phone-draft", "are you there?");
        console.robot.type(KeyCode.ENTER);
        console.awaitText("#left-phone-chat", "are you there?");
        console.click("#right-phone-connect");
        console.awaitText("#right-phone-chat", "are you there?");
    }

    @Test
    void drillsActOnTheEngineAndLeaveTheirMarkOnTheTimeline() {
        console.open(console.launchers.demo(200), ScreenName.DRILLS, null);
        console.click("Kill a node");
        console.awaitResult("demo-2 was killed");
        console.click("Kill a node");
        console.awaitResult("refused", "still going on");
        console.go(ScreenName.OVERVIEW);
        console.awaitText("#problems", "Node demo-2 has gone silent");
        console.click("#problems .hyperlink");
        console.awaitText("#node-subject", "demo-2");
        console.go(ScreenName.TIMELINE);
        console.awaitText("#events", "demo-2 went silent");

        console.go(ScreenName.DRILLS);
        console.awaitText("#drill-kill-node", "Measured from", "reconnected within", "false offline");
        console.click("Reconnect storm");
        console.awaitResult("dialled again at once");
        console.click("Lose the live store");
        console.awaitResult("emptied");
        console.go(ScreenName.TIMELINE);
        console.awaitText("#events", "Data loss", "Drill: Reconnect storm");
        console.awaitText("#event-summary", "Data loss at");
    }
}

package dev.muster.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.action.Action;
import dev.muster.console.connect.PasswordSource;
import dev.muster.console.connect.SavedProfile;
import dev.muster.console.screen.ScreenName;
import dev.muster.core.auth.Role;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Node;
import dev.muster.core.node.NodeOptions;
import dev.muster.core.node.Secrets;
import dev.muster.core.node.Settings;
import dev.muster.core.node.StoreOptions;
import dev.muster.core.text.Json;
import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.ListView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCodeCombination;
import javafx.scene.input.KeyCombination;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The console attached to a Redis that is not as it should be, or that it must not touch. */
class RealWorldTest {
    private static final String PASSWORD = "hunter2{é}";

    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver();

    private LocalRedis redis;
    private int port;

    @BeforeEach
    void startRedis() {
        Assumptions.assumeTrue(LocalRedis.isInstalled(), "redis-server is not installed");
        redis = console.closer.add(LocalRedis.single());
        port = redis.ports().get(0);
    }

    @Test
    void noActionWritesWhileReadOnlyHoweverItIsRun() {
        leaveAGhost();
        redis.on(port, RedisCommands::configResetstat);
        long writes = writeCount();
        attach(ScreenName.USERS);
        Set<String> needUnlock = new TreeSet<>();

        for (ScreenName screen : EnumSet.complementOf(EnumSet.of(ScreenName.DRILLS))) {
            console.go(screen);
            console.robot.push(KeyCode.SHORTCUT, KeyCode.K);
            List<Action> registry = ConsoleDriver.onFx(
                    () -> ((ListView<?>) console.find("#palette").orElseThrow())
                            .getItems().stream().map(Action.class::cast).toList());
            console.robot.push(KeyCode.ESCAPE);
            for (Action action :
                    registry.stream().filter(each -> isTried(each, screen)).toList()) {
                console.runFromPalette(action.title());
                finish(action, screen);
                Optional<ButtonBase> button =
                        ConsoleDriver.onFx(() -> console.robot.lookup(".button").queryAllAs(ButtonBase.class).stream()
                                .filter(each -> action.title().equals(each.getText()))
                                .findFirst());
                if (button.isPresent()) {
                    console.robot.interact(button.get()::fire);
                    finish(action, screen);
                }
                if (action.shortcut() != null) {
                    console.robot.push((KeyCodeCombination) KeyCombination.valueOf(action.shortcut()));
                    finish(action, screen);
                }
                if (action.needsUnlock()) {
                    needUnlock.add(action.title());
                }
            }
        }

        assertThat(needUnlock)
                .containsExactly(
                        "Apply repairs",
                        "Disconnect…",
                        "Drain…",
                        "Erase…",
                        "Pin…",
                        "Repair this user",
                        "Save the forecast",
                        "Unpin",
                        "Withdraw tokens…");
        assertThat(console.find("#go-drills")).isEmpty();
        assertThat(writeCount()).isEqualTo(writes);
        assertThat(redis.<String>on(port, server -> server.info("commandstats")))
                .contains("cmdstat_scan:")
                .doesNotContain("cmdstat_eval:", "cmdstat_evalsha:", "publish");
    }

    @Test
    void frozenServerMakesValuesStaleAndTurnsActionsOffUntilItThaws() {
        leaveAGhost();
        attach(ScreenName.USERS).unlock("eu-1");
        long writes = writeCount();

        redis.on(port, server -> server.clientPause(9_000));
        await().until(() -> ConsoleDriver.onFx(
                () -> console.find("Repair this user").orElseThrow().isDisabled()));
        console.runFromPalette("Repair this user");
        console.awaitResult("refused", "Actions are off");
        console.go(ScreenName.NODES);
        await().untilAsserted(() -> assertThat(console.text("#freshness")).matches("Stale: \\d+ s old.*"));

        console.awaitText("#freshness", "Partial: no node is alive");
        assertThat(writeCount()).isEqualTo(writes);
        console.go(ScreenName.USERS);
        console.click("Repair this user");
        console.awaitResult("Repair this user: done");
        console.go(ScreenName.TIMELINE);
        console.awaitText("#events", "Unlock the console", "Repair user", "Ticket 7");
    }

    @Test
    void redisWithNoDeploymentShowsItsShardsAndSaysSoElsewhere() {
        console.open(
                console.launchers.attach().forProfile(SavedProfile.direct("p", redis.uri(), null)),
                ScreenName.SHARDS,
                null);
        console.awaitText("#servers", "127.0.0.1:" + port + " Primary");
        for (ScreenName screen : List.of(
                ScreenName.OVERVIEW,
                ScreenName.MAP,
                ScreenName.LEASES,
                ScreenName.USERS,
                ScreenName.NODES,
                ScreenName.SWEEPS,
                ScreenName.TIMELINE)) {
            console.go(screen);
            console.awaitText("#freshness", "holds no Muster deployment");
        }
        assertThat(writeCount()).isZero();
    }

    @Test
    void deniedPermissionIsNamedAndAnEvictionPolicyOrAFullRedisIsAFinding() {
        leaveAGhost();
        redis.on(port, server -> server.configSet(Map.of("maxmemory", "1gb", "maxmemory-policy", "volatile-lru")));
        attach(ScreenName.OVERVIEW)
                .awaitText("#problems", "No node is alive", "no replica", "may drop leases", "volatile-lru");
        redis.on(
                port,
                server -> server.configSet(Map.of("maxmemory-policy", "noeviction"))
                        + server.configSet("maxmemory", "1"));
        console.awaitText("#problems", "Redis is full");
        redis.on(port, server -> server.configSet("maxmemory", "0"));

        redis.on(port, server -> server.aclSetuser("default", AclSetuserArgs.Builder.removeCommand(CommandType.INFO)));
        console.go(ScreenName.SHARDS);
        console.awaitText("#shards-summary", "NOPERM", "'info'");
        console.go(ScreenName.USERS);
        console.awaitText("#verdict-kind", "ghost");
    }

    @Test
    void consoleDetachesWhenTheAddressLeadsToAnotherDeployment() {
        leaveAGhost();
        attach(ScreenName.OVERVIEW).unlock("eu-1");
        redis.on(
                port,
                server -> server.set(
                        "muster:{fleet}:deployment",
                        Json.write(new Deployment("another", "staging", Deployment.FORMAT))));

        console.awaitText("#start-status", "detached", "staging", "eu-1");
    }

    @Test
    void supportAttachesByUrlAndIsAskedForAFreshTokenInPlace() {
        Node node = console.closer.add(startNode());
        console.open(console.launchers.attach().forUrl(node.api().toString()), ScreenName.MAP, null);
        console.fill(".password-field", ConsoleDriver.SIGNER.forRole(Role.SUPPORT, "support-1", ofSeconds(4)));
        console.click("#dialog-confirm");

        console.fill("#fresh-token", "not.a.token");
        console.click("#dialog-confirm");
        console.awaitText("#dialog-problem", "not a signed JWT");
        console.fill("#fresh-token", ConsoleDriver.SIGNER.forRole(Role.SUPPORT, "support-1", ofHours(1)));
        console.click("#dialog-confirm");
        await().until(() -> ConsoleDriver.onFx(() -> console.find(".backdrop").isEmpty()));
        assertThat(console.text("#freshness"))
                .as("as soon as the form has gone")
                .contains("Live at");
        assertThat(console.text("#screen-title")).isEqualTo("Map");
        assertThat(console.text("#hottest")).contains("Denied: places are for the operator role");

        console.unlock("eu-1");
        console.go(ScreenName.SWEEPS);
        console.click("#apply");
        console.awaitResult("Apply repairs: refused", "operator role");
        console.click("#dry-run");
        console.awaitResult("Dry run: done");
        console.go(ScreenName.TIMELINE);
        console.awaitText("#events", "Unlock the console – support-1 Ticket 7");
    }

    @Test
    void profileRemembersItsDeploymentAndAsksBeforeItAttachesToAnother() {
        leaveAGhost();
        console.profiles.save(SavedProfile.direct("Europe", redis.uri(), null), null);
        console.open(null, ScreenName.OVERVIEW, null).click("Attach");
        console.awaitText("#deployment", "eu-1");
        await().until(() -> console.profiles.named("Europe").deployment() != null);
        console.runFromPalette("Detach");
        redis.on(port, server -> server.set("muster:{fleet}:deployment", Json.write(new Deployment("2", "us-1", 1))));

        console.click("Attach");
        console.awaitText(".backdrop", "Attach to another deployment?", "eu-1", "us-1");
        console.click("Cancel");
        assertThat(console.find("#deployment")).isEmpty();
        assertThat(console.profiles.named("Europe").deployment().name()).isEqualTo("eu-1");

        console.click("Attach");
        console.click("Attach to us-1");
        console.awaitText("#deployment", "us-1");
        await().until(() -> console.profiles.named("Europe").deployment().name().equals("us-1"));
    }

    @Test
    void passwordThatWasMistypedAndThenUsedIsInNoFile() throws IOException {
        leaveAGhost();
        redis.on(port, server -> server.configSet("requirepass", PASSWORD));
        console.profiles.save(
                new SavedProfile(
                        "p",
                        redis.uri(),
                        null,
                        data(),
                        null,
                        false,
                        new PasswordSource(PasswordSource.From.PROMPT, null),
                        null,
                        null,
                        null,
                        null,
                        null,
                        null),
                null);
        console.open(null, ScreenName.OVERVIEW, null);
        for (String typed : List.of(PASSWORD + "x", PASSWORD)) {
            console.click("Attach");
            console.fill(".password-field", typed);
            console.click("#dialog-confirm");
            console.awaitText("#window", typed.equals(PASSWORD) ? "eu-1" : "WRONGPASS");
            assertThat(console.text("#window")).doesNotContain("hunter2");
        }
        console.unlock("eu-1");
        console.runFromPalette("Detach");
        console.click("Export");
        console.fill("#file", console.folder.resolve("exported.json").toString());
        console.click("#dialog-confirm");
        await().until(() -> console.find(".backdrop").isEmpty());

        List<String> forms = List.of(
                "hunter2",
                Base64.getEncoder().encodeToString("hunter".getBytes(UTF_8)),
                HexFormat.of().formatHex("hunter2".getBytes(UTF_8)));
        try (Stream<Path> files = Files.walk(console.folder)) {
            assertThat(files.filter(Files::isRegularFile))
                    .anyMatch(file -> file.endsWith("exported.json"))
                    .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain(forms));
        }
    }

    /** Not those that end the attachment or open the system's file dialog; and the window's own only once. */
    private static boolean isTried(Action action, ScreenName screen) {
        return !action.title().matches("Detach|Export .* as CSV")
                && (action.shortcut() == null || screen == ScreenName.OVERVIEW);
    }

    /** Confirms any form that it opened, as a person might, and goes back to the screen. */
    private void finish(Action action, ScreenName screen) {
        if (action.needsUnlock()) {
            console.awaitResult(action.title() + ": refused", "read-only");
        }
        console.robot.interact(() -> Stream.of(
                        action.title().startsWith("Export") ? "Cancel" : "#dialog-confirm",
                        "Cancel",
                        "#go-" + screen.word())
                .forEach(query -> console.find(query).ifPresent(button -> ((ButtonBase) button).fire())));
        console.hidePopups();
    }

    private ConsoleDriver attach(ScreenName screen) {
        console.open(
                        console.launchers.attach().forProfile(SavedProfile.direct("p", redis.uri(), data())),
                        screen,
                        new UserId("haunted"))
                .awaitText("#deployment", "eu-1");
        return console;
    }

    private void leaveAGhost() {
        startNode().close();
        redis.on(port, server -> server.hset("account:{haunted}", Map.of("state", "online", "revision", "5")));
    }

    private Node startNode() {
        return Node.start(new NodeOptions(
                "one",
                NodeOptions.LOOPBACK,
                0,
                0,
                new StoreOptions(Path.of(data()), redis.uri(), null, new Secrets(ConsoleDriver.SECRET, "", "", "")),
                Settings.of(Map.of("deployment.name", "eu-1"))));
    }

    private String data() {
        return console.folder.resolve("shared").toString();
    }

    private long writeCount() {
        return Long.parseLong(Pattern.compile("rdb_changes_since_last_save:(\\d+)")
                .matcher(redis.on(port, server -> server.info("persistence")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }
}

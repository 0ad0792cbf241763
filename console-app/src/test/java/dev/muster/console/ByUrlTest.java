package dev.muster.console;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.screen.ScreenName;
import dev.muster.core.auth.Role;
import dev.muster.core.node.Node;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A console that is attached through a node's URL says what it cannot see or do. */
class ByUrlTest extends SingleRedisFixture {
    @Test
    void frozenLinkTurnsStaleAndSwitchesActionsOffUntilItThaws() {
        Node node = console.closer.add(startNode());
        Forwarder link = console.closer.add(new Forwarder(node.api().getPort()));
        FastForwardLoop loop = new FastForwardLoop();
        console.open(console.launchers.attach().forUrl(link.address()), ScreenName.NODES, null, loop);
        console.fill(".password-field", ConsoleDriver.SIGNER.forRole(Role.OPERATOR, "sre-1", ofHours(1)));
        console.click("#dialog-confirm");
        console.awaitText("#freshness", "Live at");
        console.awaitText(".banner", "eu-1");
        assertThat(drainIsOff()).isFalse();

        link.freeze();
        loop.advance(ofSeconds(4));
        console.awaitText("#freshness", "Stale: 4 s old. No answer yet.");
        assertThat(drainIsOff()).isTrue();

        link.thaw();
        console.awaitText("#freshness", "Live at");
    }

    @Test
    void supportSeesItsRoleAndWhatThatMayNotDoIsOffUntilAnOperatorsTokenIsGiven() {
        Node node = console.closer.add(startNode());
        console.open(console.launchers.attach().forUrl(node.api().toString()), ScreenName.NODES, null);
        console.fill(".password-field", ConsoleDriver.SIGNER.forRole(Role.SUPPORT, "support-1", ofHours(1)));
        console.click("#dialog-confirm");

        console.awaitText("#role", "Support");
        console.awaitText("#node-subject", "one");
        assertThat(drainIsOff()).isTrue();
        console.click("#drain");
        console.awaitResult("Drain…: refused", "needs the operator role");

        console.go(ScreenName.RIDERS);
        await().untilAsserted(() -> assertThat(ConsoleDriver.onFx(() -> console.find("#rider-zone")
                        .filter(javafx.scene.Node::isDisabled)
                        .map(javafx.scene.Node::getAccessibleHelp)
                        .orElse("")))
                .contains("operator"));
        console.go(ScreenName.MAP);
        console.click("#show-riders");
        console.awaitText("#zones-in-view", "operator");
        assertThat(console.isOff("#delete-zone")).isTrue();
        console.go(ScreenName.NODES);

        console.runFromPalette("Enter another token");
        console.fill("#fresh-token", ConsoleDriver.SIGNER.forRole(Role.OPERATOR, "sre-1", ofHours(1)));
        console.click("#dialog-confirm");
        console.awaitText("#role", "Operator");
        assertThat(drainIsOff()).isFalse();
    }

    @Test
    void leasesAreFoundByTheStartOfAnId() {
        Node node = console.closer.add(startNode());
        Stream.of("ada-1", "Ada-2", "bob")
                .forEach(user -> console.connect(node.socket(), ConsoleDriver.token(user), "phone"));
        console.open(console.launchers.attach().forUrl(node.api().toString()), ScreenName.LEASES, null);
        console.fill(".password-field", ConsoleDriver.SIGNER.forRole(Role.SUPPORT, "support-1", ofHours(1)));
        console.click("#dialog-confirm");
        console.fill("#devices-filter", "ad");

        console.awaitText("#page", "All pages");
        await().untilAsserted(() -> assertThat(console.rows("#devices"))
                .map(row -> row.split(" ", -1)[0])
                .containsExactly("ada-1", "Ada-2"));
    }

    private boolean drainIsOff() {
        return console.isOff("#drain");
    }
}
